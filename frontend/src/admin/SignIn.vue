<script setup lang="ts">
import { ElAlert, ElButton, ElForm, ElFormItem, ElInput } from 'element-plus'
import { computed, ref } from 'vue'
import { hasCode } from '../sdk/error'
import { useAction } from './action'
import { t } from './messages'
import CodeText from './parts/CodeText.vue'
import FailureAlert from './parts/FailureAlert.vue'
import ViewHeading from './parts/ViewHeading.vue'
import { keyRevoked, signIn } from './session'

const typed = ref('')
const { busy, error, run } = useAction()
const wrongKey = computed(() => hasCode(error.value, 'unauthorized', 'forbidden'))
</script>

<template>
  <ElForm class="card stack" label-position="top" @submit.prevent="run(() => signIn(typed))">
    <ViewHeading :title="t.signIn.title" />
    <ElFormItem :label="t.signIn.key">
      <ElInput v-model="typed" type="password" autocomplete="current-password" required aria-describedby="key-help" />
    </ElFormItem>
    <ElAlert v-if="keyRevoked || wrongKey" type="error" :title="wrongKey ? t.signIn.wrong : t.signIn.revoked" :closable="false" />
    <FailureAlert v-else :error />
    <ElButton type="primary" native-type="submit" :aria-busy="busy">{{ t.signIn.title }}</ElButton>
    <p id="key-help" class="hint"><CodeText :text="t.signIn.help" /></p>
  </ElForm>
</template>

<style scoped>
.card {
  width: min(100%, 420px);
  margin: 8vh auto 0;
  padding: 24px;
}
</style>
