<script setup lang="ts">
import { computed, ref } from 'vue'
import { formatDateTime, formatNumber, formatTime } from '../../ui/i18n'
import { useReading } from '../../ui/reading'
import { t } from '../messages'
import DataTable from '../parts/DataTable.vue'
import PageTurner from '../parts/PageTurner.vue'
import { PAGE_SIZE } from '../parts/paging'
import PlayerLink from '../parts/PlayerLink.vue'
import ViewHeading from '../parts/ViewHeading.vue'
import WhenRead from '../parts/WhenRead.vue'
import { api } from '../session'

const POLL_MS = 2000

/** The cursor of each page after the first, up to the one that is shown. */
const trail = ref<string[]>([])
const online = useReading(() => api.online(PAGE_SIZE, trail.value.at(-1)), { inputs: [trail], everyMs: POLL_MS })

const page = computed({
  get: () => trail.value.length + 1,
  set(wanted) {
    const next = online.result?.next
    if (wanted < page.value) trail.value = trail.value.slice(0, wanted - 1)
    else if (next && next !== trail.value.at(-1)) trail.value = [...trail.value, next]
  },
})
</script>

<template>
  <ViewHeading :title="t.online.title">
    <p v-if="online.result" class="muted">{{ t.online.count(formatNumber(online.result.count)) }}</p>
  </ViewHeading>
  <div class="card stack">
    <WhenRead v-slot="{ result }" :reading="online">
      <DataTable
        :label="t.online.title"
        :columns="{ player: t.columns.player, loginTime: t.online.loginTime, lastSeen: t.online.lastSeen }"
        lead="player"
        :rows="result.players"
        row-key="playerId"
        :empty="page > 1 ? t.online.pageLeft : t.online.empty"
      >
        <template #player="{ row }"><PlayerLink :player="row" /></template>
        <template #loginTime="{ row }">{{ formatDateTime(row.loginTime) }}</template>
        <template #lastSeen="{ row }">{{ formatTime(row.lastSeen) }}</template>
      </DataTable>
      <PageTurner v-model="page" :pages="result.next ? page + 1 : page" stepwise />
    </WhenRead>
  </div>
</template>
