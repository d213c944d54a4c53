import { createApp } from 'vue'
import { client } from '../ui/game'
import BoardsPage from './BoardsPage.vue'

client.idleAfterMs = 'ttl'
createApp(BoardsPage).mount('#app')
