import { createApp } from 'vue'
import RunnerPage from './RunnerPage.vue'

createApp(RunnerPage).mount('#app')
