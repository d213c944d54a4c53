import { createApp } from 'vue'
import { client } from '../ui/game'
import ClickPage from './ClickPage.vue'

client.idleAfterMs = 'ttl'
createApp(ClickPage).mount('#app')
