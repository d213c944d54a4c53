import { createApp } from 'vue'
import '../ui/theme.css'
import './element.css'
import './console.css'
import ConsoleApp from './ConsoleApp.vue'

createApp(ConsoleApp).mount('#app')
