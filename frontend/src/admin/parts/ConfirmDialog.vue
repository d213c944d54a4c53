<script setup lang="ts">
import { ElButton, ElDialog } from 'element-plus'
import { onUnmounted, ref, watch } from 'vue'
import { useAction } from '../action'
import { question } from '../feedback'
import { t } from '../messages'
import { route } from '../route'
import FailureAlert from './FailureAlert.vue'

const open = ref(false)
const { busy, error, run } = useAction()

watch(question, () => {
  error.value = undefined
  open.value = true
})
watch(route, () => (open.value = false))
onUnmounted(() => (question.value = undefined))

async function agree() {
  // The button can still be hit while the dialog fades.
  if (!open.value) return
  await question.value?.act()
  open.value = false
}

/** The button that asked may have gone with its row. */
function rescueFocus() {
  if (document.activeElement?.matches('body, .el-dialog, .el-dialog *')) document.querySelector('main')?.focus({ preventScroll: true })
}
</script>

<template>
  <ElDialog
    v-model="open"
    :title="question?.title"
    width="440px"
    align-center
    :show-close="false"
    :close-on-click-modal="false"
    :close-on-press-escape="!busy"
    @closed="rescueFocus"
  >
    <div v-if="question" class="stack">
      <strong><bdi>{{ question.subject }}</bdi></strong>
      <p>{{ question.consequence }}</p>
      <FailureAlert :error />
      <div class="cluster end">
        <ElButton :disabled="busy" @click="open = false">{{ t.cancel }}</ElButton>
        <ElButton type="danger" :aria-busy="busy" @click="run(agree)">{{ question.verb }}</ElButton>
      </div>
    </div>
  </ElDialog>
</template>
