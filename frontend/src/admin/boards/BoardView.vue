<script setup lang="ts">
import { ElButton, ElOption, ElSelect } from 'element-plus'
import { computed, nextTick, ref, useTemplateRef } from 'vue'
import type { BoardDefinition } from '../../sdk/types'
import { formatDateTime } from '../../ui/i18n'
import { useReading } from '../../ui/reading'
import { useAction } from '../action'
import { askFirst, notice } from '../feedback'
import { t } from '../messages'
import FailureAlert from '../parts/FailureAlert.vue'
import ViewHeading from '../parts/ViewHeading.vue'
import WhenRead from '../parts/WhenRead.vue'
import { goTo } from '../route'
import { api } from '../session'
import BoardForm from './BoardForm.vue'
import { describeReset, describeScoring } from './describe'
import SeasonRows from './SeasonRows.vue'

// A season can end by itself while the view is open.
const POLL_MS = 15_000

/** Without `season`, it follows the current one. */
const { name, season } = defineProps<{ name: string; season?: number }>()

const editing = ref(false)
const editButton = useTemplateRef('editButton')
const download = useAction()

const reading = useReading(
  async () => {
    const [boards, seasons] = await Promise.all([api.boards(), api.seasons(name)])
    return { board: boards.find((board) => board.name === name), seasons }
  },
  { everyMs: POLL_MS },
)
// The last one known, so that a failed read does not take away a form that is half filled in.
const board = computed<BoardDefinition | undefined>((known) => reading.result?.board ?? known)

const shownId = computed({
  get: () => season ?? board.value?.season ?? 0,
  set: (id) => goTo('boards', { board: name, season: id === board.value?.season ? undefined : id }),
})
const shown = computed(() => reading.result?.seasons.find(({ id }) => id === shownId.value))

async function closeForm() {
  editing.value = false
  await nextTick()
  editButton.value?.ref?.focus()
}

async function showSaved() {
  await reading.reload()
  await closeForm()
  notice.value = t.value.form.saved
}

function askToEndSeason({ season: ending, keep }: BoardDefinition) {
  askFirst({
    ...t.value.endSeason,
    subject: `${name} · ${t.value.board.seasonNumber(ending)}`,
    consequence: keep ? t.value.endSeason.consequence(keep) : t.value.endSeason.keepsNone,
    async act() {
      // It may have ended meanwhile, by its schedule or by a try whose answer was lost. The next one must not follow it.
      const { season: current } = await api.board(name, { limit: 1 })
      const next = current === ending ? (await api.endSeason(name)).season : current
      await reading.reload()
      notice.value = t.value.endSeason.done(next)
    },
  })
}

function askToDelete() {
  askFirst({
    ...t.value.deleteBoard,
    subject: name,
    async act() {
      await api.deleteBoard(name)
      goTo('boards')
      notice.value = t.value.deleteBoard.done
    },
  })
}

async function saveCsv() {
  const fileName = `${name}-season-${shownId.value}.csv`
  // A plain link could carry the key only in its URL.
  const href = URL.createObjectURL(await api.csv({ board: name, season: shownId.value }))
  Object.assign(document.createElement('a'), { href, download: fileName }).click()
  URL.revokeObjectURL(href)
}
</script>

<template>
  <ViewHeading :title="name">
    <template v-if="reading.result && !editing">
      <ElButton ref="editButton" @click="editing = true">{{ t.board.edit }}</ElButton>
      <ElButton v-if="name !== 'live'" type="danger" plain @click="askToDelete">{{ t.deleteBoard.verb }}</ElButton>
    </template>
  </ViewHeading>

  <BoardForm v-if="editing" :board @saved="showSaved" @cancel="closeForm" />
  <WhenRead v-else v-slot="{ result: { seasons } }" :reading>
    <template v-if="board">
      <p class="hint">{{ t.settings.sources[board.source] }} · {{ describeScoring(board) }} · {{ describeReset(board) }}</p>
      <div class="card stack">
        <div class="cluster">
          <ElSelect v-model="shownId" :aria-label="t.board.season" :teleported="false">
            <ElOption v-for="{ id } in seasons" :key="id" :value="id" :label="id === board.season ? t.board.currentSeason(id) : t.board.seasonNumber(id)" />
          </ElSelect>
          <p class="hint dates">
            <template v-if="shown">{{ formatDateTime(shown.startsAt) }} – {{ shown.endsAt ? formatDateTime(shown.endsAt) : t.board.noEnd }}</template>
          </p>
          <ElButton :aria-busy="download.busy.value" @click="download.run(saveCsv)">{{ t.board.csv }}</ElButton>
          <ElButton v-if="shownId === board.season" type="danger" plain @click="askToEndSeason(board)">{{ t.endSeason.verb }}</ElButton>
        </div>
        <FailureAlert :error="download.error.value" />
      </div>
      <SeasonRows :key="shownId" :board="name" :season="shownId" />
    </template>
  </WhenRead>
</template>

<style scoped>
.el-select {
  width: 220px;
}

.dates {
  flex: 1 1 240px;
}
</style>
