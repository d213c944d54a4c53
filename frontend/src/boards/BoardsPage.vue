<script setup lang="ts">
import { computed } from 'vue'
import { client } from '../ui/game'
import LiveBoard from '../ui/LiveBoard.vue'
import PageShell from '../ui/PageShell.vue'
import { useLoaded } from './loaded'
import { t } from './messages'
import PastSeason from './PastSeason.vue'
import { linkTo, route } from './route'
import SeasonPicker from './SeasonPicker.vue'

const { result: definitions } = useLoaded(() => client.api.boards())

/** The default boards in their usual order, then the game's own. */
const boards = computed(() => {
  const existing = definitions.value?.map(({ name }) => name) ?? []
  return new Set([...[...t.value.names.keys()].filter((name) => existing.includes(name)), ...existing])
})

const titleOf = (board: string) => t.value.names.get(board) ?? board
</script>

<template>
  <PageShell page="boards">
    <div class="column">
      <nav v-if="boards.size" :aria-label="t.boards">
        <a v-for="board in boards" :key="board" :href="linkTo(board)" :aria-current="board === route.board || undefined">{{ titleOf(board) }}</a>
      </nav>
      <SeasonPicker :key="route.board" :board="route.board" :season="route.season" />
      <PastSeason v-if="route.season" :key="linkTo(route.board, route.season)" :board="route.board" :season="route.season" />
      <LiveBoard v-else :key="linkTo(route.board)" :name="route.board" :title="titleOf(route.board)" />
    </div>
  </PageShell>
</template>

<style scoped>
.column {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 12px;
  width: 100%;
  max-width: 680px;
  margin: 4px auto 0;
}

nav {
  display: flex;
  flex-wrap: wrap;
  padding: 4px;
  border-radius: calc(var(--radius) + 4px);
  background: var(--sunken);
}

a {
  flex: auto;
  padding: 10px 8px;
  overflow: hidden;
  border-radius: var(--radius);
  color: inherit;
  font-size: 0.9375rem;
  font-weight: 700;
  text-align: center;
  text-decoration: none;
  text-overflow: ellipsis;
  white-space: nowrap;
}

a:hover {
  background: var(--surface);
}

a[aria-current] {
  background: var(--ink);
  color: var(--paper);
}
</style>
