<script setup lang="ts">
import { ElButton, ElCheckbox, ElForm, ElFormItem, ElInput } from 'element-plus'
import { reactive } from 'vue'
import type { RowFilter } from '../api'
import { t } from '../messages'
import WholeNumber from './WholeNumber.vue'

const { guests } = defineProps<{ guests: boolean }>()
const emit = defineEmits<{ apply: [filter: RowFilter | undefined] }>()

const draft = reactive({ nickname: '', guests, minScore: null as number | null, maxScore: null as number | null, since: '' })

function apply() {
  const filter: RowFilter = {
    nickname: draft.nickname.trim() || undefined,
    guests: draft.guests || undefined,
    minScore: draft.minScore ?? undefined,
    maxScore: draft.maxScore ?? undefined,
    since: draft.since ? new Date(draft.since).toISOString() : undefined,
  }
  emit('apply', Object.values(filter).some((part) => part !== undefined) ? filter : undefined)
}
</script>

<template>
  <ElForm class="stack" label-position="top" :aria-label="t.filter.open" @submit.prevent="apply">
    <p class="hint">{{ t.filter.help }}</p>
    <div class="columns">
      <ElFormItem :label="t.nameOrId"><ElInput v-model="draft.nickname" autocapitalize="off" /></ElFormItem>
      <ElFormItem :label="t.filter.minScore"><WholeNumber v-model="draft.minScore" /></ElFormItem>
      <ElFormItem :label="t.filter.maxScore"><WholeNumber v-model="draft.maxScore" /></ElFormItem>
      <ElFormItem :label="t.filter.since"><ElInput v-model="draft.since" type="datetime-local" max="9999-12-31T23:59" /></ElFormItem>
    </div>
    <div class="cluster apart">
      <ElCheckbox v-model="draft.guests">{{ t.filter.guests }}</ElCheckbox>
      <ElButton type="primary" native-type="submit">{{ t.filter.preview }}</ElButton>
    </div>
  </ElForm>
</template>

<style scoped>
form {
  --column: 205px;

  padding: 14px;
  border-radius: var(--radius);
  background: var(--paper);
}
</style>
