<!-- A reading's result, or why there is none yet. -->
<script setup lang="ts" generic="Result">
import { ElButton } from 'element-plus'
import type { Reading } from '../../ui/reading'
import { t } from '../messages'
import FailureAlert from './FailureAlert.vue'

defineProps<{ reading: Reading<Result> }>()
</script>

<template>
  <template v-if="reading.error">
    <FailureAlert :error="reading.error" />
    <div><ElButton @click="reading.reload">{{ t.retry }}</ElButton></div>
  </template>
  <slot v-else-if="reading.result !== undefined" :result="reading.result" />
  <p v-else class="muted" role="status">{{ t.loading }}</p>
</template>
