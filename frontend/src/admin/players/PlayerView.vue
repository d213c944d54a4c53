<script setup lang="ts">
import { ElButton, ElTag } from 'element-plus'
import { computed } from 'vue'
import { formatDateTime, formatNumber } from '../../ui/i18n'
import { useReading } from '../../ui/reading'
import { t } from '../messages'
import DataTable from '../parts/DataTable.vue'
import ViewHeading from '../parts/ViewHeading.vue'
import WhenRead from '../parts/WhenRead.vue'
import { linkTo } from '../route'
import { api } from '../session'
import { askToModerate } from './moderation'

const POLL_MS = 5000

const { playerId } = defineProps<{ playerId: string }>()
const report = useReading(() => api.player(playerId), { everyMs: POLL_MS })
const nickname = computed(() => report.result?.rows[0]?.nickname)
const banStep = computed(() => (report.result?.banned ? 'unban' : 'ban'))
</script>

<template>
  <ViewHeading :title="nickname || playerId">
    <template v-if="report.result">
      <ElButton @click="askToModerate(banStep, { playerId, nickname }, report.reload)">{{ t[banStep].verb }}</ElButton>
      <ElButton type="danger" plain @click="askToModerate('erase', { playerId, nickname }, report.reload)">{{ t.erase.verb }}</ElButton>
    </template>
  </ViewHeading>
  <div class="card stack">
    <WhenRead v-slot="{ result }" :reading="report">
      <p class="cluster">
        <ElTag v-if="result.banned" type="danger" disable-transitions>{{ t.players.banned }}</ElTag>
        <ElTag v-else-if="result.online" type="success" disable-transitions>{{ t.online.title }}</ElTag>
        <ElTag v-else type="info" disable-transitions>{{ t.players.offline }}</ElTag>
        <span class="hint">ID</span>
        <code>{{ playerId }}</code>
      </p>
      <DataTable
        :label="t.board.rows"
        :columns="{ board: t.columns.board, rank: t.columns.rank, score: t.columns.score, scoredAt: t.columns.scoredAt }"
        lead="board"
        :rows="result.rows"
        row-key="board"
        :empty="result.banned ? t.players.rowsHidden : t.players.noRows"
      >
        <template #board="{ row }">
          <a :href="linkTo('boards', { board: row.board })"><bdi>{{ row.board }}</bdi></a>
        </template>
        <template #rank="{ row }">{{ formatNumber(row.rank) }}</template>
        <template #score="{ row }">{{ formatNumber(row.score) }}</template>
        <template #scoredAt="{ row }">{{ formatDateTime(row.ClickTime) }}</template>
      </DataTable>
    </WhenRead>
  </div>
</template>
