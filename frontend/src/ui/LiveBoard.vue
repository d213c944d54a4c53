<script setup lang="ts">
import { computed } from 'vue'
import BoardList from './BoardList.vue'
import ConnectionState from './ConnectionState.vue'
import { player, status, useBoard } from './game'

const { name } = defineProps<{ name: string; title: string; emptyText?: string }>()

const { board, error } = useBoard(() => name)
const own = computed(() => {
  const standing = board.value?.standing
  return player.value && standing?.rank ? { ...player.value, rank: standing.rank, score: standing.score } : undefined
})
</script>

<template>
  <section :class="{ stale: status !== 'connected' }">
    <div class="heading">
      <h2>{{ title }}</h2>
      <ConnectionState />
    </div>
    <BoardList class="list" :label="title" :rows="board?.ranks" :own :error :empty-text />
  </section>
</template>

<style scoped>
.heading {
  display: flex;
  align-items: baseline;
  justify-content: space-between;
  gap: 12px;
  padding: 6px 4px 10px;
}

h2 {
  min-width: 0;
  font-size: 1.25rem;
  overflow-wrap: anywhere;
}

.stale .list {
  filter: grayscale(1);
}
</style>
