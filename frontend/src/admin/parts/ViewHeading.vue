<script setup lang="ts">
import { onMounted, useTemplateRef, watchEffect } from 'vue'
import { t } from '../messages'

const { title } = defineProps<{ title: string }>()
const heading = useTemplateRef('heading')

watchEffect(() => (document.title = `${title} · Pulseboard ${t.value.console}`))

// No page loads between views, so nothing else tells a screen reader that there is a new one.
onMounted(() => {
  scrollTo(0, 0)
  heading.value?.focus({ preventScroll: true })
})
</script>

<template>
  <div class="cluster apart">
    <h1 ref="heading" tabindex="-1">
      <bdi>{{ title }}</bdi>
    </h1>
    <div v-if="$slots.default" class="cluster"><slot /></div>
  </div>
</template>
