<script setup lang="ts">
import { computed, ref } from 'vue'
import { formatNumber, formatTime } from '../../ui/i18n'
import { t } from '../messages'
import { axisTop, WINDOW_MS, type Sample } from './samples'

const SHORTEST_SPAN_MS = 30_000

const { samples, measure, unit = '' } = defineProps<{
  title: string
  samples: Sample[]
  measure: Exclude<keyof Sample, 'at'>
  unit?: string
  empty: string
}>()

const known = computed(() => samples.flatMap(({ at, [measure]: value }) => (value === undefined ? [] : [{ at, value }])))
const highest = computed(() => Math.max(0, ...known.value.map(({ value }) => value)))
const top = computed(() => axisTop(highest.value))
const end = computed(() => samples.at(-1)?.at ?? 0)
// The axis grows with the history, so that a console just opened shows more than a sliver.
const span = computed(() => Math.min(WINDOW_MS, Math.max(SHORTEST_SPAN_MS, end.value - (samples[0]?.at ?? 0))))

const position = (at: number, value: number) => `${100 - ((end.value - at) / span.value) * 100} ${100 - (value / top.value) * 100}`
// A step of no length still gets its round caps, so a lone value shows as a dot.
const dot = (at: number, value: number) => `M${position(at, value)}h0`

const line = computed(() =>
  samples
    .map(({ at, [measure]: value }, index) => {
      if (value === undefined) return ''
      return samples[index - 1]?.[measure] === undefined ? dot(at, value) : `L${position(at, value)}`
    })
    .join(''),
)

const pointedShare = ref<number>()
const shown = computed(() => {
  const at = end.value - (1 - (pointedShare.value ?? 1)) * span.value
  return known.value.toSorted((a, b) => Math.abs(a.at - at) - Math.abs(b.at - at))[0]
})

function point({ clientX, currentTarget }: PointerEvent) {
  const { left, width } = (currentTarget as Element).getBoundingClientRect()
  pointedShare.value = (clientX - left) / width
}

const format = (value: number) => formatNumber(Math.round(value * 10) / 10) + unit
</script>

<template>
  <section class="card stack" :aria-label="title">
    <div>
      <h2>{{ title }}</h2>
      <p class="cluster apart">
        <span class="figure">{{ shown ? format(shown.value) : '–' }}</span>
        <span v-if="shown" class="hint">{{ formatTime(shown.at) }}</span>
      </p>
    </div>
    <div class="plot">
      <div class="ticks hint" aria-hidden="true">
        <span v-for="tick in [top, top / 2, 0]" :key="tick">{{ formatNumber(tick) }}</span>
      </div>
      <svg
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        role="img"
        :aria-label="shown ? t.overview.highest(format(highest)) : empty"
        @pointermove="point"
        @pointerleave="pointedShare = undefined"
      >
        <path class="grid" d="M0 0h100M0 50h100M0 100h100" />
        <path class="line" :d="line" />
        <path v-if="shown" class="marker" :d="dot(shown.at, shown.value)" />
      </svg>
    </div>
    <p v-if="shown" class="cluster apart hint">
      <span>{{ t.overview.since(formatTime(end - span)) }}</span>
      <span>{{ t.overview.highest(format(highest)) }}</span>
    </p>
    <p v-else class="hint">{{ empty }}</p>
  </section>
</template>

<style scoped>
h2 {
  color: var(--muted);
  font-size: 0.9375rem;
  letter-spacing: 0;
}

.figure {
  font-size: 2.25rem;
}

.plot {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  gap: 8px;
}

.ticks {
  display: grid;
  align-content: space-between;
  margin: -0.7em 0;
  font-size: 0.75rem;
  text-align: end;
}

svg {
  width: 100%;
  height: clamp(72px, 12vw, 120px);
  overflow: visible;
}

path {
  fill: none;
  stroke: var(--accent);
  stroke-linecap: round;
  stroke-linejoin: round;
  stroke-width: 3;
  vector-effect: non-scaling-stroke;
}

.grid {
  stroke: var(--line);
  stroke-width: 1;
}

.marker {
  stroke-width: 9;
}
</style>
