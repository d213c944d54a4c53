<script setup lang="ts">
import { ElAlert, ElButton, ElCheckbox, ElForm, ElFormItem, ElInput, ElRadio, ElRadioGroup } from 'element-plus'
import { computed, onMounted, reactive, ref, useTemplateRef, watch } from 'vue'
import type { BoardDefinition } from '../../sdk/types'
import { useAction } from '../action'
import type { Settings } from '../api'
import { askFirst } from '../feedback'
import { t } from '../messages'
import FailureAlert from '../parts/FailureAlert.vue'
import { api } from '../session'
import { scheduleOf } from './describe'
import WholeNumber from './WholeNumber.vue'

const DEFAULTS: Settings = { source: 'backend', operator: 'best', order: 'desc', live: false, reset: '', timezone: 'UTC', keep: 30, min: null, max: null }
const NAME_PATTERN = '[A-Za-z0-9_\\-][A-Za-z0-9_.\\-]{0,63}'
const TIME_ZONES = ['UTC', ...Intl.supportedValuesOf('timeZone')]

/** Without `board`, it makes a new one. */
const { board } = defineProps<{ board?: BoardDefinition }>()
const emit = defineEmits<{ saved: [name: string]; cancel: [] }>()

const name = ref(board?.name ?? '')
const draft = reactive<Settings>({ ...(board ?? DEFAULTS) })
const schedule = ref(scheduleOf(draft.reset))
const cron = ref(schedule.value === 'cron' ? draft.reset : '')
const nameTaken = ref(false)
const { busy, error, run } = useAction()

const takesSubmissions = computed(() => draft.source === 'backend' || draft.source === 'players')
watch(() => draft.source, (source) => source === 'clicks' && (draft.operator = 'sum'))

const form = useTemplateRef('form')
onMounted(() => form.value?.$el.querySelector('input[pattern], input:checked')?.focus())

async function save() {
  await api.saveBoard(name.value, {
    ...draft,
    reset: schedule.value === 'cron' ? cron.value.trim() : schedule.value === 'never' ? '' : schedule.value,
    timezone: draft.timezone.trim(),
    ...(!takesSubmissions.value && { min: null, max: null }),
  })
  emit('saved', name.value)
}

async function submit() {
  // The same request makes and changes a board, so a name in use would overwrite that board's settings.
  nameTaken.value = !board && (await api.boards()).some((other) => other.name === name.value)
  if (nameTaken.value) return
  const dropsSeasons = board && draft.keep < Math.min(board.keep, board.season)
  if (dropsSeasons) askFirst({ ...t.value.keepFewer, consequence: t.value.keepFewer.consequence(draft.keep), subject: board.name, act: save })
  else await save()
}
</script>

<template>
  <ElForm ref="form" class="card stack" label-position="top" :aria-label="board ? t.board.edit : t.boards.make" @submit.prevent="run(submit)">
    <p v-if="board" class="hint">{{ t.form.fixedOnceScored }}</p>
    <ElFormItem v-else :label="t.form.name">
      <ElInput v-model="name" required :pattern="NAME_PATTERN" :title="t.form.nameRule" autocapitalize="off" />
      <p class="hint">{{ t.form.nameRule }}</p>
    </ElFormItem>

    <ElFormItem :label="t.settings.source">
      <ElRadioGroup v-model="draft.source">
        <ElRadio v-for="(label, value) in t.settings.sources" :key="value" :value>{{ label }}</ElRadio>
      </ElRadioGroup>
      <p class="hint">{{ t.form.sourceHints[draft.source] }}</p>
    </ElFormItem>
    <ElFormItem :label="t.settings.operator">
      <ElRadioGroup v-model="draft.operator" :disabled="draft.source === 'clicks'">
        <ElRadio v-for="(label, value) in t.settings.operators" :key="value" :value>{{ label }}</ElRadio>
      </ElRadioGroup>
    </ElFormItem>
    <ElFormItem :label="t.settings.order">
      <ElRadioGroup v-model="draft.order">
        <ElRadio v-for="(label, value) in t.settings.orders" :key="value" :value>{{ label }}</ElRadio>
      </ElRadioGroup>
    </ElFormItem>
    <ElCheckbox v-model="draft.live">{{ t.form.live }}</ElCheckbox>
    <div v-if="takesSubmissions" class="columns">
      <ElFormItem :label="t.form.min"><WholeNumber v-model="draft.min" :placeholder="t.form.noLimit" /></ElFormItem>
      <ElFormItem :label="t.form.max"><WholeNumber v-model="draft.max" :placeholder="t.form.noLimit" /></ElFormItem>
    </div>

    <ElFormItem :label="t.settings.reset">
      <ElRadioGroup v-model="schedule">
        <ElRadio v-for="(label, value) in t.settings.schedules" :key="value" :value>{{ label }}</ElRadio>
      </ElRadioGroup>
    </ElFormItem>
    <div class="columns">
      <ElFormItem v-if="schedule === 'cron'" :label="t.form.cron"><ElInput v-model="cron" required pattern=".*\S.*" placeholder="0 18 * * FRI" /></ElFormItem>
      <ElFormItem v-if="schedule !== 'never'" :label="t.form.timezone">
        <ElInput v-model="draft.timezone" required list="time-zones" />
        <datalist id="time-zones">
          <option v-for="zone in TIME_ZONES" :key="zone" :value="zone" />
        </datalist>
      </ElFormItem>
      <ElFormItem :label="t.form.keep"><WholeNumber v-model="draft.keep" required :min="0" :max="1000" /></ElFormItem>
    </div>

    <ElAlert v-if="nameTaken" type="error" :title="t.form.nameTaken" :closable="false" show-icon />
    <FailureAlert :error />
    <div class="cluster end">
      <ElButton @click="emit('cancel')">{{ t.cancel }}</ElButton>
      <ElButton type="primary" native-type="submit" :aria-busy="busy">{{ t.form.save }}</ElButton>
    </div>
  </ElForm>
</template>

<style scoped>
.card {
  --column: 180px;

  max-width: 720px;
}

.hint {
  width: 100%;
  margin-top: 4px;
}
</style>
