<script setup lang="ts">
import type { Named } from '../api'
import { linkTo } from '../route'

defineProps<{ player: Named }>()
</script>

<template>
  <a :href="linkTo('players', { player: player.playerId })">
    <bdi class="name">{{ player.nickname || player.playerId }}</bdi>
    <bdi v-if="player.nickname && player.nickname !== player.playerId" class="hint">{{ player.playerId }}</bdi>
  </a>
</template>

<style scoped>
a {
  display: inline-grid;
  align-content: center;
  justify-items: start;
  min-width: 40px;
  min-height: 40px;
  /* Stacked accents must not spill over the rows around. */
  overflow: clip;
  text-decoration: none;
}

.name {
  font-weight: 700;
  text-decoration: underline;
}
</style>
