<script setup lang="ts">
import { computed } from 'vue'
import { player, useBoard } from '../ui/game'
import { formatNumber } from '../ui/i18n'
import { t } from './messages'
import { pause, phase, progress } from './run'
import { sound } from './sound'

const { board } = useBoard('runner')
const bests = computed(() => ({
  ownBest: board.value && player.value ? (board.value.standing?.score ?? 0) : undefined,
  worldBest: board.value?.ranks[0]?.score,
}))
</script>

<template>
  <div class="bar">
    <dl>
      <div>
        <dt>{{ t.score }}</dt>
        <dd class="figure score">{{ formatNumber(progress.score) }}</dd>
      </div>
      <div v-for="(best, name) in bests" :key="name">
        <dt>{{ t[name] }}</dt>
        <dd class="figure" :class="{ beaten: best && progress.score > best }">{{ best === undefined ? '–' : formatNumber(best) }}</dd>
      </div>
    </dl>
    <button type="button" class="button quiet" :aria-label="t.sound" :aria-pressed="sound === 'on'" @click="sound = sound === 'on' ? 'off' : 'on'">
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d="M4 10v4h3l5 4V6l-5 4z" />
        <path :d="sound === 'on' ? 'M16 9.5q2 2.5 0 5M19 7q4 5 0 10' : 'M16 9.5l5 5m0-5l-5 5'" />
      </svg>
    </button>
    <button type="button" class="button quiet" :aria-label="t.pause" :disabled="phase !== 'playing'" @click="pause">
      <svg viewBox="0 0 24 24" aria-hidden="true"><path d="M8 6v12h1V6zM15 6v12h1V6z" /></svg>
    </button>
  </div>
</template>

<style scoped>
.bar {
  display: flex;
  align-items: center;
  gap: 6px;
}

dl {
  display: grid;
  flex: 1;
  grid-template-columns: 1.2fr 1fr 1fr;
  gap: 6px;
  margin: 0 0 0 4px;
}

dt {
  color: var(--muted);
  font-size: 0.75rem;
  white-space: nowrap;
}

dd {
  margin: 0;
  font-size: clamp(0.875rem, 4vw, 1.25rem);
  line-height: 1.75rem;
  overflow-wrap: anywhere;
}

.score {
  color: var(--accent);
  font-size: clamp(1rem, 5vw, 1.75rem);
}

.beaten {
  color: var(--muted);
  text-decoration: line-through;
}

.button {
  display: grid;
  flex: none;
  place-items: center;
  width: 44px;
  padding: 0;
}

svg {
  width: 22px;
  fill: none;
  stroke: currentColor;
  stroke-width: 2;
  stroke-linecap: round;
  stroke-linejoin: round;
}
</style>
