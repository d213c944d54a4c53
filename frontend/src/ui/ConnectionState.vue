<script setup lang="ts">
import { computed } from 'vue'
import { status, useOnlineCount } from './game'
import { formatNumber } from './i18n'
import { t } from './messages'

const count = useOnlineCount()
const text = computed(() => {
  if (status.value === 'connected') return count.value === undefined ? t.value.connected : t.value.online(formatNumber(count.value))
  return status.value === 'connecting' || status.value === 'reconnecting' ? t.value[status.value] : t.value.ended
})
</script>

<template>
  <p class="state" :class="status">{{ text }}</p>
</template>

<style scoped>
.state {
  display: flex;
  align-items: center;
  gap: 7px;
  color: var(--warn);
  font-size: 0.875rem;
  font-variant-numeric: tabular-nums;
  font-weight: 700;
  white-space: nowrap;
}

.state::before {
  content: '';
  width: 9px;
  height: 9px;
  border: 2px solid;
  border-radius: 50%;
}

.connected {
  color: var(--good);
}

.connected::before {
  background: currentColor;
}
</style>
