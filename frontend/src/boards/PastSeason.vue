<script setup lang="ts">
import { computed, ref } from 'vue'
import BoardList from '../ui/BoardList.vue'
import BoardHeading from '../ui/BoardHeading.vue'
import { client, player } from '../ui/game'
import { formatNumber } from '../ui/i18n'
import { useLoaded } from './loaded'
import { t } from './messages'

const ROWS_A_STEP = 25
const MOST_ROWS = 1000

const { board, season } = defineProps<{ board: string; season: number }>()

const limit = ref(ROWS_A_STEP)
const { result: page, error, load } = useLoaded(() => client.api.board(board, { season, limit: limit.value }), limit)
const { result: own } = useLoaded(async () => (player.value ? client.api.row(board, player.value.playerId, { season }) : undefined))
const hasMore = computed(() => page.value && !error.value && limit.value < Math.min(page.value.total, MOST_ROWS))
</script>

<template>
  <section>
    <BoardHeading :title="t.pastSeason(season)">
      <p v-if="page" class="total muted">{{ t.players(formatNumber(page.total)) }}</p>
    </BoardHeading>
    <BoardList :label="t.pastSeason(season)" :rows="page?.ranks" :own :error :empty-text="t.emptySeason">
      <template #recover>
        <button type="button" class="button quiet" @click="load">{{ t.retry }}</button>
      </template>
    </BoardList>
    <button v-if="hasMore" type="button" class="button quiet more" @click="limit += ROWS_A_STEP">{{ t.more }}</button>
  </section>
</template>

<style scoped>
.total {
  font-size: 0.875rem;
}

.more {
  width: 100%;
  margin-top: 10px;
}
</style>
