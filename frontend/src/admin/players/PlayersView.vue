<script setup lang="ts">
import { ElButton, ElInput } from 'element-plus'
import { ref, shallowRef } from 'vue'
import { formatNumber } from '../../ui/i18n'
import { useAction } from '../action'
import { t } from '../messages'
import DataTable from '../parts/DataTable.vue'
import FailureAlert from '../parts/FailureAlert.vue'
import PlayerLink from '../parts/PlayerLink.vue'
import ViewHeading from '../parts/ViewHeading.vue'
import { linkTo } from '../route'
import BanList from './BanList.vue'
import { findPlayers, type Found } from './find'

const typed = ref('')
const found = shallowRef<Found & { text: string }>()
const { busy, error, run } = useAction()

async function search() {
  const text = typed.value.trim()
  found.value = undefined
  if (text) found.value = { ...(await findPlayers(text)), text }
}
</script>

<template>
  <ViewHeading :title="t.players.title" />
  <section class="card stack" :aria-label="t.players.find">
    <h2>{{ t.players.find }}</h2>
    <form role="search" @submit.prevent="run(search)">
      <ElInput v-model="typed" :aria-label="t.nameOrId" :placeholder="t.nameOrId" required autocapitalize="off" />
      <ElButton type="primary" native-type="submit">{{ t.search }}</ElButton>
    </form>
    <p class="hint" role="status">
      <template v-if="found">{{ found.more ? t.players.more : t.matches(formatNumber(found.players.length)) }}</template>
      <template v-else>{{ busy ? t.loading : t.players.scope }}</template>
    </p>
    <FailureAlert :error />
    <template v-if="found">
      <DataTable
        :label="t.players.find"
        :columns="{ player: t.columns.player, boards: t.boards.title }"
        lead="player"
        :rows="found.players"
        row-key="playerId"
        :empty="t.players.none"
      >
        <template #player="{ row }"><PlayerLink :player="row" /></template>
        <template #boards="{ row }"><bdi>{{ row.boards.join(', ') }}</bdi></template>
      </DataTable>
      <p><a :href="linkTo('players', { player: found.text })">{{ t.players.openAsId }} <bdi>{{ found.text }}</bdi></a></p>
    </template>
  </section>
  <BanList />
</template>

<style scoped>
form {
  display: flex;
  gap: 8px;
  max-width: 520px;
}
</style>
