<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import { client, now, useBoard } from '../ui/game'
import { formatDateTime } from '../ui/i18n'
import { useLoaded } from './loaded'
import { t } from './messages'
import { linkTo } from './route'

const { board, season } = defineProps<{ board: string; season?: number }>()

// A season's end has no message of its own: it shows as an emptied board, or as its time passing.
const { board: top } = useBoard(board)
const endings = ref(0)
const { result: seasons, loading } = useLoaded(() => client.api.seasons(board), endings)
const endsAt = computed(() => seasons.value?.[0]?.endsAt)
const past = computed(() => seasons.value?.slice(1) ?? [])
watch(top, (current, previous) => current && previous && current.total < previous.total && !current.total && endings.value++)
watch(now, (time) => endsAt.value && time > Date.parse(endsAt.value) && client.status === 'connected' && !loading.value && endings.value++)

const chosen = computed({
  get: () => season ?? 0,
  set: (id) => (location.hash = linkTo(board, id)),
})
</script>

<template>
  <div v-if="past.length || endsAt" class="seasons">
    <select v-if="past.length" v-model="chosen" class="field" :aria-label="t.season">
      <option :value="0">{{ t.currentSeason }}</option>
      <option v-for="{ id, startsAt } in past" :key="id" :value="id">{{ t.pastSeason(id) }} · {{ formatDateTime(startsAt) }}</option>
    </select>
    <p v-if="endsAt && !season" class="muted">{{ t.ends(formatDateTime(endsAt)) }}</p>
  </div>
</template>

<style scoped>
.seasons {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 6px 10px;
}

select {
  max-width: 100%;
}

p {
  padding: 0 4px;
  font-size: 0.875rem;
}
</style>
