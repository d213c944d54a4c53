<script setup lang="ts">
import { ElTag } from 'element-plus'
import type { Finding } from '../api'
import { t } from '../messages'

defineProps<{ level: Finding['level'] }>()
const types = { ok: 'success', warning: 'warning', serious: 'danger' } as const
</script>

<template>
  <ElTag :type="types[level]" disable-transitions><slot>{{ t.health.levels[level] }}</slot></ElTag>
</template>
