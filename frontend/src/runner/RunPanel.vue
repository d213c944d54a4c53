<script setup lang="ts">
import { computed, useTemplateRef, watch } from 'vue'
import { player, resuming } from '../ui/game'
import { formatNumber } from '../ui/i18n'
import JoinForm from '../ui/JoinForm.vue'
import { describeError, t as shared } from '../ui/messages'
import { t } from './messages'
import { failure, phase, progress, result, resume, start, submit } from './run'
import { wakeAudio } from './sound'

const ended = computed(() => phase.value === 'checking' || phase.value === 'over')

const heading = computed(() => {
  if (ended.value) return t.value.points(formatNumber(result.value?.score ?? progress.score))
  return phase.value === 'paused' ? t.value.paused : t.value.title
})

const text = computed(() => {
  if (failure.value?.code === 'score_rejected') return t.value.rejected
  if (failure.value?.code === 'not_found') return t.value.noBoard
  if (failure.value) return describeError(failure.value)
  if (!result.value) return ended.value ? t.value.checking : t.value.help
  const { score, best, rank, record } = result.value
  if (record) return t.value.worldRecord
  return score < best ? t.value.shortOfBest(formatNumber(best - score), formatNumber(rank)) : t.value.personalBest(formatNumber(rank))
})

const worthResending = computed(() => ended.value && ['unavailable', 'rate_limited'].includes(failure.value?.code ?? ''))

const action = computed(() => {
  if (phase.value === 'paused') return { label: t.value.resume, act: resume }
  if (worthResending.value) return { label: t.value.resend, act: submit }
  if (ended.value) return { label: t.value.again, act: start }
  return { label: phase.value === 'starting' ? t.value.starting : t.value.start, act: start }
})

function act() {
  wakeAudio()
  void action.value.act()
}

const button = useTemplateRef('button')
watch(button, (element) => element?.focus({ preventScroll: true }), { flush: 'post' })
</script>

<template>
  <div class="card panel">
    <div id="run-summary" class="summary" role="status">
      <h2>{{ heading }}</h2>
      <p v-if="ended && progress.hearts > 0">{{ t.finished }}</p>
      <p :class="{ record: result?.record }">{{ text }}</p>
    </div>
    <p v-if="resuming" class="muted">{{ shared.connecting }}</p>
    <JoinForm v-else-if="!player" />
    <div v-else class="actions">
      <button v-if="phase !== 'checking'" ref="button" type="button" class="button" aria-describedby="run-summary" @click="act">{{ action.label }}</button>
    </div>
  </div>
</template>

<style scoped>
.panel {
  position: relative;
  display: grid;
  gap: 10px;
  width: min(100% - 24px, 340px);
  margin: 12px auto;
  padding: 14px;
  text-align: center;
  text-wrap: balance;
}

.summary {
  display: grid;
  gap: 4px;
  font-size: 0.9375rem;
}

h2 {
  font-size: 1.25rem;
}

.record {
  color: var(--good);
  font-weight: 700;
}

.actions {
  display: grid;
  min-height: 44px;
}
</style>
