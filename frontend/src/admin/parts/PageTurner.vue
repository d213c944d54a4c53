<script setup lang="ts">
import { ElPagination } from 'element-plus'
import { watchEffect } from 'vue'

/** `stepwise` is for a list read by cursor, where a page is reached only from its neighbour. */
const { pages, stepwise } = defineProps<{ pages: number; stepwise?: boolean }>()
const page = defineModel<number>({ required: true })

// The last page goes when its last row does.
watchEffect(() => {
  if (page.value > Math.max(1, pages)) page.value = Math.max(1, pages)
})
</script>

<template>
  <ElPagination v-if="pages > 1" v-model:current-page="page" :page-count="pages" :pager-count="5" :layout="stepwise ? 'prev, slot, next' : 'prev, pager, next'">
    <span class="current">{{ page }}</span>
  </ElPagination>
</template>

<style scoped>
.current {
  padding: 0 12px;
  font-weight: 700;
}
</style>
