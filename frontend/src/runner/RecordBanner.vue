<script setup lang="ts">
import { onScopeDispose, shallowRef, watch } from 'vue'
import type { NewRecord } from '../sdk'
import { client } from '../ui/game'
import { formatNumber } from '../ui/i18n'
import { t } from './messages'

const SHOWN_MS = 8_000

const record = shallowRef<NewRecord>()
onScopeDispose(
  client.on('record', (news) => {
    if (news.board === 'runner') record.value = news
  }),
)
watch(record, (_record, _previous, onCleanup) => {
  const timer = setTimeout(() => (record.value = undefined), SHOWN_MS)
  onCleanup(() => clearTimeout(timer))
})

/** Keeps a right-to-left name from reordering the sentence around it. */
const isolate = (name: string) => `\u2068${name}\u2069`
</script>

<template>
  <div class="region" role="status">
    <p v-if="record" :key="record.score">{{ t.record(isolate(record.nickname), formatNumber(record.score)) }}</p>
  </div>
</template>

<style scoped>
/* Out of the flow, so that news never moves the track under a player. */
.region {
  position: fixed;
  inset: max(4px, env(safe-area-inset-top)) var(--gutter) auto;
  z-index: 4;
  pointer-events: none;
}

p {
  width: fit-content;
  margin: 0 auto;
  padding: 8px 18px;
  border-radius: var(--radius);
  background: #ffd84a;
  box-shadow: 0 4px 18px #0004;
  color: #1b1433;
  font-size: 0.9375rem;
  font-weight: 700;
  text-align: center;
  overflow-wrap: anywhere;
  animation: drop 0.35s ease-out;
}

@keyframes drop {
  from {
    translate: 0 -150%;
  }
}
</style>
