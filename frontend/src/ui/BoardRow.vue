<script setup lang="ts">
import { computed, useTemplateRef } from 'vue'
import { now } from './game'
import { formatAgo, formatDateTime, formatNumber, formatTime } from './i18n'
import { t } from './messages'
import { useSlide } from './slide'

export interface ShownRow {
  rank: number
  playerId: string
  nickname: string
  score: number
  ClickTime?: string
}

const DAY_MS = 86_400_000
const LONG_SCORE = 1e7

const { row, position, share } = defineProps<{ row: ShownRow; position: number; own: boolean; share: number }>()

useSlide(useTemplateRef('item'), () => position)

const lastScored = computed(() => {
  if (!row.ClickTime) return undefined
  const elapsedMs = now.value - Date.parse(row.ClickTime)
  return `${(elapsedMs < DAY_MS ? formatTime : formatDateTime)(row.ClickTime)} · ${formatAgo(elapsedMs)}`
})
</script>

<template>
  <li ref="item" class="row" :class="{ own }" :aria-current="own || undefined">
    <span class="rank figure" :data-rank="row.rank"><span class="visually-hidden">{{ t.rank }}&nbsp;</span>{{ formatNumber(row.rank) }}</span>
    <span class="who">
      <span class="name">
        <bdi>{{ row.nickname }}</bdi>
        <span v-if="own" class="you">{{ t.you }}</span>
      </span>
      <span v-if="lastScored" class="when">
        <span class="visually-hidden">{{ t.lastScored }}&nbsp;</span>
        <time :datetime="row.ClickTime">{{ lastScored }}</time>
      </span>
    </span>
    <span class="score figure" :class="{ long: Math.abs(row.score) >= LONG_SCORE }"><span class="visually-hidden">{{ t.score }}&nbsp;</span>{{ formatNumber(row.score) }}</span>
    <span class="track"><span class="bar" :style="{ scale: `${share} 1` }" /></span>
  </li>
</template>

<style scoped>
.row {
  position: relative;
  display: grid;
  grid-template-columns: auto minmax(0, 1fr) auto;
  align-items: center;
  gap: 3px 10px;
  padding: 5px 10px 6px 8px;
  border-radius: var(--radius);
  background: var(--surface);
}

.own {
  z-index: 1;
  background: var(--accent-soft);
  outline: 2px solid var(--accent);
  outline-offset: -2px;
}

.rank {
  display: grid;
  grid-row: span 2;
  place-items: center;
  min-width: 30px;
  height: 30px;
  padding: 0 4px;
  border-radius: 15px;
  color: var(--muted);
  font-size: 0.9375rem;
}

.rank:is([data-rank='1'], [data-rank='2'], [data-rank='3']) {
  background: #f6c445;
  color: #221c2b;
}

.rank.rank[data-rank='2'] {
  background: #cfd3dc;
}

.rank.rank[data-rank='3'] {
  background: #e6a878;
}

.who {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  justify-content: space-between;
  gap: 0 12px;
}

.name {
  display: flex;
  align-items: center;
  gap: 6px;
  width: 100%;
  min-width: 0;
  font-weight: 700;
  line-height: 1.3;
}

bdi {
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}

.you {
  flex: none;
  padding: 0 7px;
  border-radius: 9px;
  background: var(--accent);
  color: var(--on-accent);
  font-size: 0.75rem;
}

.when {
  color: var(--muted);
  font-size: 0.75rem;
  font-variant-numeric: tabular-nums;
  line-height: 1.2;
}

.score {
  max-width: 40cqw;
  font-size: 1.25rem;
  overflow-wrap: anywhere;
  text-align: end;
}

.long {
  font-size: clamp(0.8125rem, 3.5cqw, 1.25rem);
}

.track {
  grid-column: 2 / -1;
}

.bar {
  display: block;
  height: 3px;
  border-radius: 2px;
  background: var(--line);
  transform-origin: left;
}

.own .bar {
  background: var(--accent);
}

@container (min-width: 440px) {
  .row {
    padding-block: 9px;
  }

  .name {
    flex: 1;
  }

  .score {
    min-width: 5.5ch;
  }
}
</style>
