<script setup lang="ts">
import { formatNumber } from '../../ui/i18n'

defineProps<{ figures: [label: string, value: number][] }>()
</script>

<template>
  <dl class="columns">
    <div v-for="[label, value] in figures" :key="label">
      <dt class="hint">{{ label }}</dt>
      <dd class="figure">{{ formatNumber(value) }}</dd>
    </div>
  </dl>
</template>

<style scoped>
dl {
  --column: 120px;

  align-items: end;
  margin: 0;
}

dd {
  margin: 0;
  font-size: 1.5rem;
}
</style>
