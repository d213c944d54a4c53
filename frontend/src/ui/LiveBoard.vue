<script setup lang="ts">
import { computed } from 'vue'
import BoardHeading from './BoardHeading.vue'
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
    <BoardHeading :title><ConnectionState /></BoardHeading>
    <BoardList class="list" :label="title" :rows="board?.ranks" :own :error :empty-text />
  </section>
</template>

<style scoped>
.stale .list {
  filter: grayscale(1);
}
</style>
