<!-- A plain number field: the browser then refuses 1.5 or too large a value aloud, where ElInputNumber would quietly change it. -->
<script setup lang="ts">
import { ElInput } from 'element-plus'
import { ref, watch } from 'vue'

const { min = -Number.MAX_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER } = defineProps<{ min?: number; max?: number }>()
const value = defineModel<number | null>({ required: true })

const typed = ref(String(value.value ?? ''))
watch(typed, (text) => (value.value = text === '' ? null : Number(text)))
</script>

<template>
  <ElInput v-model="typed" type="number" step="1" :min :max />
</template>
