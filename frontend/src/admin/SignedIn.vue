<script setup lang="ts">
import { ElAlert } from 'element-plus'
import BoardsView from './boards/BoardsView.vue'
import BoardView from './boards/BoardView.vue'
import { notice } from './feedback'
import { t } from './messages'
import OverviewView from './overview/OverviewView.vue'
import { useStatus } from './overview/status'
import ConfirmDialog from './parts/ConfirmDialog.vue'
import OnlineView from './players/OnlineView.vue'
import PlayersView from './players/PlayersView.vue'
import PlayerView from './players/PlayerView.vue'
import { linkTo, route } from './route'

// Read here, so that the charts keep filling and the alarm shows while another view is open.
const { status, samples, alarm } = useStatus()
</script>

<template>
  <ElAlert v-if="alarm" type="error" :closable="false" show-icon>
    <template #title>
      {{ t.health[alarm] }}
      <a v-if="route.section !== 'overview'" :href="linkTo('overview')">{{ t.health.seeFix }}</a>
    </template>
  </ElAlert>
  <ElAlert v-if="notice" type="success" :title="notice" :closable="false" show-icon />

  <OverviewView v-if="route.section === 'overview'" :status :samples />
  <OnlineView v-else-if="route.section === 'online'" />
  <template v-else-if="route.section === 'boards'">
    <BoardView v-if="route.board" :key="route.board" :name="route.board" :season="route.season" />
    <BoardsView v-else />
  </template>
  <PlayerView v-else-if="route.player" :key="route.player" :player-id="route.player" />
  <PlayersView v-else />

  <ConfirmDialog />
</template>
