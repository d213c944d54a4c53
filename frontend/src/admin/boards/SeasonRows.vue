<script setup lang="ts">
import { ElButton } from 'element-plus'
import { ref, shallowRef } from 'vue'
import type { Row } from '../../sdk/types'
import { formatDateTime, formatNumber } from '../../ui/i18n'
import { useReading } from '../../ui/reading'
import type { RowFilter } from '../api'
import { askFirst, notice } from '../feedback'
import { t } from '../messages'
import DataTable from '../parts/DataTable.vue'
import PageTurner from '../parts/PageTurner.vue'
import { offsetOf, PAGE_SIZE, pageCount } from '../parts/paging'
import PlayerLink from '../parts/PlayerLink.vue'
import WhenRead from '../parts/WhenRead.vue'
import { describePlayer } from '../players/moderation'
import { api } from '../session'
import RowFilterForm from './RowFilterForm.vue'

const { board, season } = defineProps<{ board: string; season: number }>()
const place = { board, season }

const page = ref(1)
const tool = ref<'filter' | 'guests'>()
const filter = shallowRef<RowFilter>()

// A result carries its own filter, so what is removed is what was counted, whatever has been typed since.
const rows = useReading(
  async () => {
    const matching = filter.value
    if (!matching) return { matching, ...(await api.board(board, { season, limit: PAGE_SIZE, offset: offsetOf(page.value) })) }
    const { matched, ranks } = await api.findRows(place, matching, PAGE_SIZE)
    return { matching, total: matched, ranks }
  },
  { inputs: [page, filter] },
)

function toggle(chosen: typeof tool.value) {
  tool.value = tool.value === chosen ? undefined : chosen
  filter.value = tool.value === 'guests' ? { guests: true } : undefined
}

function askToDeleteRow(row: Row) {
  askFirst({
    ...t.value.deleteRow,
    subject: describePlayer(row),
    async act() {
      await api.deleteRow(place, row.playerId)
      await rows.reload()
      notice.value = t.value.deleteRow.done
    },
  })
}

function askToDeleteMatches(matching: RowFilter, total: number) {
  askFirst({
    ...t.value.deleteRows,
    subject: `${board} · ${t.value.board.seasonNumber(season)} · ${t.value.matches(formatNumber(total))}`,
    async act() {
      const { removed } = await api.deleteRows(place, matching)
      await rows.reload()
      notice.value = t.value.deleteRows.done(formatNumber(removed))
    },
  })
}
</script>

<template>
  <section class="card stack" :aria-label="t.board.rows">
    <div class="cluster apart">
      <h2>{{ t.board.rows }}</h2>
      <div class="cluster">
        <ElButton @click="rows.reload">{{ t.board.refresh }}</ElButton>
        <ElButton :aria-expanded="tool === 'filter'" @click="toggle('filter')">{{ t.filter.open }}</ElButton>
        <ElButton :aria-expanded="tool === 'guests'" @click="toggle('guests')">{{ t.filter.junkGuests }}</ElButton>
      </div>
    </div>
    <RowFilterForm v-if="tool" :key="tool" :guests="tool === 'guests'" @apply="filter = $event" />

    <WhenRead v-slot="{ result: { matching, total, ranks } }" :reading="rows">
      <div class="cluster apart">
        <p class="muted" role="status">
          {{ (matching ? t.matches : t.board.total)(formatNumber(total)) }}
          <template v-if="matching && total > ranks.length">· {{ t.filter.firstShown(ranks.length) }}</template>
        </p>
        <ElButton v-if="matching && total" type="danger" plain :disabled="matching !== filter" @click="askToDeleteMatches(matching, total)">
          {{ t.deleteRows.verb }}
        </ElButton>
      </div>
      <DataTable
        :label="t.board.rows"
        :columns="{ rank: t.columns.rank, player: t.columns.player, score: t.columns.score, scoredAt: t.columns.scoredAt, actions: t.columns.actions }"
        lead="player"
        :rows="ranks"
        row-key="playerId"
        :empty="matching ? t.filter.none : t.board.empty"
      >
        <template #rank="{ row }">{{ formatNumber(row.rank) }}</template>
        <template #player="{ row }"><PlayerLink :player="row" /></template>
        <template #score="{ row }"><strong>{{ formatNumber(row.score) }}</strong></template>
        <template #scoredAt="{ row }">{{ formatDateTime(row.ClickTime) }}</template>
        <template #actions="{ row }">
          <ElButton type="danger" text :aria-label="`${t.deleteRow.verb} ${describePlayer(row)}`" @click="askToDeleteRow(row)">{{ t.deleteRow.verb }}</ElButton>
        </template>
      </DataTable>
      <PageTurner v-if="!matching" v-model="page" :pages="pageCount(total)" />
    </WhenRead>
  </section>
</template>

<style scoped>
.el-button[aria-expanded='true'] {
  background: var(--ink);
  color: var(--surface);
}
</style>
