<script setup lang="ts">
import { ElAlert } from 'element-plus'
import { computed } from 'vue'
import { hasCode } from '../../sdk/error'
import { t } from '../messages'
import CodeText from './CodeText.vue'

const { error } = defineProps<{ error: unknown }>()
const explained = computed(() => (['offline', 'unavailable', 'not_found'] as const).find((code) => hasCode(error, code)))
</script>

<template>
  <ElAlert v-if="error" type="error" :closable="false" show-icon>
    <template #title>
      <CodeText v-if="explained" :text="t.failure[explained]" />
      <template v-else>
        {{ t.failure.refused }}
        <span lang="en">{{ error instanceof Error ? error.message : error }}</span>
      </template>
    </template>
  </ElAlert>
</template>
