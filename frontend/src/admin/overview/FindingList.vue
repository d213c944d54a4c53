<script setup lang="ts">
import { computed } from 'vue'
import type { Finding } from '../api'
import { t } from '../messages'
import CodeText from '../parts/CodeText.vue'
import LevelTag from './LevelTag.vue'

const { findings } = defineProps<{ findings: Finding[] }>()
const worstFirst = computed(() => ['serious', 'warning', 'ok'].flatMap((level) => findings.filter((finding) => finding.level === level)))
</script>

<template>
  <ul>
    <li v-for="{ check, level, detail, fix } in worstFirst" :key="check">
      <div class="cluster">
        <LevelTag :level />
        <strong>{{ t.health.checks[check] ?? check }}</strong>
      </div>
      <div>
        <p lang="en"><CodeText :text="detail" /></p>
        <p v-if="fix">
          <strong>{{ t.health.fix }}</strong> <span lang="en"><CodeText :text="fix" /></span>
        </p>
      </div>
    </li>
  </ul>
</template>

<style scoped>
ul {
  margin: 0;
  padding: 0;
  font-size: 0.9375rem;
  line-height: 1.6;
}

li {
  display: grid;
  align-items: start;
  gap: 4px 16px;
  padding: 10px 0;
  border-top: 1px solid var(--line);
}

@media (min-width: 640px) {
  li {
    grid-template-columns: 230px minmax(0, 1fr);
  }
}
</style>
