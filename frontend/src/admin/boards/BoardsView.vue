<script setup lang="ts">
import { ElButton } from 'element-plus'
import { ref } from 'vue'
import { useReading } from '../../ui/reading'
import { notice } from '../feedback'
import { t } from '../messages'
import DataTable from '../parts/DataTable.vue'
import PageTurner from '../parts/PageTurner.vue'
import { pageCount, pageOf } from '../parts/paging'
import ViewHeading from '../parts/ViewHeading.vue'
import WhenRead from '../parts/WhenRead.vue'
import { goTo, linkTo } from '../route'
import { api } from '../session'
import BoardForm from './BoardForm.vue'
import { describeReset, describeScoring } from './describe'

const boards = useReading(() => api.boards())
const page = ref(1)
const making = ref(false)

function showMade(board: string) {
  goTo('boards', { board })
  notice.value = t.value.form.made
}
</script>

<template>
  <ViewHeading :key="String(making)" :title="making ? t.boards.make : t.boards.title">
    <ElButton v-if="!making" type="primary" @click="making = true">{{ t.boards.make }}</ElButton>
  </ViewHeading>
  <BoardForm v-if="making" @saved="showMade" @cancel="making = false" />
  <div v-else class="card stack">
    <WhenRead v-slot="{ result }" :reading="boards">
      <DataTable
        :label="t.boards.title"
        :columns="{ name: t.columns.board, source: t.settings.source, scoring: t.settings.operator, reset: t.settings.reset, season: t.board.season }"
        lead="name"
        :rows="pageOf(result, page)"
        row-key="name"
        :empty="t.boards.empty"
      >
        <template #name="{ row }">
          <a :href="linkTo('boards', { board: row.name })"><bdi>{{ row.name }}</bdi></a>
        </template>
        <template #source="{ row }">{{ t.settings.sources[row.source] }}</template>
        <template #scoring="{ row }">{{ describeScoring(row) }}</template>
        <template #reset="{ row }">{{ describeReset(row) }}</template>
        <template #season="{ row }">{{ row.season }}</template>
      </DataTable>
      <PageTurner v-model="page" :pages="pageCount(result.length)" />
    </WhenRead>
  </div>
</template>

<style scoped>
a {
  display: block;
  padding: 6px 0;
  font-weight: 700;
}
</style>
