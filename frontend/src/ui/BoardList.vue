<script setup lang="ts">
import { computed } from 'vue'
import BoardRow, { type ShownRow } from './BoardRow.vue'
import { player } from './game'
import { describeError, t } from './messages'

const { rows, own } = defineProps<{
  label: string
  /** Undefined while loading. */
  rows?: ShownRow[]
  /** The player's own row, shown under the others when it is not among them. */
  own?: ShownRow
  error?: unknown
  emptyText?: string
}>()

const below = computed(() => (own && rows && own.rank > rows.length && !rows.some((row) => row.playerId === own.playerId) ? own : undefined))
const shown = computed(() => [...(rows ?? []), ...(below.value ? [below.value] : [])])
const largest = computed(() => Math.max(1, ...shown.value.map((row) => row.score)))
</script>

<template>
  <div class="board">
    <div v-if="!shown.length || error" class="placeholder">
      <svg viewBox="0 0 120 32" width="120" height="32" aria-hidden="true"><path d="M2 18h40l6-14 10 24 6-10h54" /></svg>
      <p>{{ error ? describeError(error) : rows ? (emptyText ?? t.empty) : t.loading }}</p>
      <slot v-if="error" name="recover" />
    </div>
    <ol v-else :aria-label="label">
      <BoardRow
        v-for="(row, position) in shown"
        :key="row.playerId"
        :row
        :position
        :own="row.playerId === player?.playerId"
        :share="Math.max(0, row.score) / largest"
        :class="{ below: row === below }"
      />
    </ol>
  </div>
</template>

<style scoped>
.board {
  container-type: inline-size;
}

ol {
  --row-gap: 4px;

  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: var(--row-gap);
  margin: 0;
  padding: 0;
}

/* A page with something fixed at the bottom sets --board-bottom to its height. */
ol .own {
  position: sticky;
  bottom: var(--board-bottom, max(8px, env(safe-area-inset-bottom)));
  box-shadow: 0 0 0 4px var(--paper);
}

.below {
  margin-top: 10px;
}

.placeholder {
  display: grid;
  justify-items: center;
  gap: 12px;
  padding: 32px 20px;
  border: 2px dashed var(--line);
  border-radius: var(--radius);
  color: var(--muted);
  text-align: center;
}

path {
  fill: none;
  stroke: var(--line);
  stroke-linecap: round;
  stroke-linejoin: round;
  stroke-width: 3;
}
</style>
