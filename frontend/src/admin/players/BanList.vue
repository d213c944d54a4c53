<script setup lang="ts">
import { ElButton } from 'element-plus'
import { ref } from 'vue'
import { formatDateTime } from '../../ui/i18n'
import { useReading } from '../../ui/reading'
import { t } from '../messages'
import DataTable from '../parts/DataTable.vue'
import PageTurner from '../parts/PageTurner.vue'
import { pageCount, pageOf } from '../parts/paging'
import PlayerLink from '../parts/PlayerLink.vue'
import WhenRead from '../parts/WhenRead.vue'
import { api } from '../session'
import { askToModerate } from './moderation'

const bans = useReading(() => api.bans())
const page = ref(1)
</script>

<template>
  <section class="card stack" :aria-label="t.players.bans">
    <h2>{{ t.players.bans }}</h2>
    <WhenRead v-slot="{ result }" :reading="bans">
      <DataTable
        :label="t.players.bans"
        :columns="{ player: t.columns.player, bannedAt: t.players.bannedAt, actions: t.columns.actions }"
        lead="player"
        :rows="pageOf(result, page)"
        row-key="playerId"
        :empty="t.players.noBans"
      >
        <template #player="{ row }"><PlayerLink :player="row" /></template>
        <template #bannedAt="{ row }">{{ formatDateTime(row.bannedAt) }}</template>
        <template #actions="{ row }">
          <ElButton :aria-label="`${t.unban.verb} ${row.playerId}`" @click="askToModerate('unban', row, bans.reload)">{{ t.unban.verb }}</ElButton>
        </template>
      </DataTable>
      <PageTurner v-model="page" :pages="pageCount(result.length)" />
    </WhenRead>
  </section>
</template>
