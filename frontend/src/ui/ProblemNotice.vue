<script setup lang="ts">
import { computed, watch } from 'vue'
import { problem, status } from './game'
import { describeError, t } from './messages'

const PASSING_MS = 5_000

const outdated = computed(() => problem.value?.code === 'version_mismatch')
const text = computed(() => {
  if (status.value === 'reconnecting') return t.value.offlineHelp
  if (status.value === 'banned') return t.value.errors.banned
  if (status.value === 'erased') return t.value.erased
  return problem.value && describeError(problem.value)
})

watch(problem, (error, _previous, onCleanup) => {
  if (error?.code !== 'rate_limited' && error?.code !== 'unavailable') return
  const timer = setTimeout(() => (problem.value = undefined), PASSING_MS)
  onCleanup(() => clearTimeout(timer))
})

const reload = () => location.reload()
</script>

<template>
  <div role="alert" class="region">
    <div v-if="text" class="notice">
      <p>{{ text }}</p>
      <button v-if="outdated || status === 'erased'" type="button" class="button quiet" @click="reload">{{ t.reload }}</button>
    </div>
  </div>
</template>

<style scoped>
.region {
  position: sticky;
  top: max(6px, env(safe-area-inset-top));
  z-index: 3;
}

.notice {
  display: flex;
  align-items: center;
  justify-content: space-between;
  gap: 12px;
  margin-bottom: 10px;
  padding: 10px 14px;
  border: 1px solid var(--warn);
  border-radius: var(--radius);
  background: var(--warn-soft);
  font-size: 0.9375rem;
}
</style>
