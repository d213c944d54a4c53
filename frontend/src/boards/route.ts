import { computed } from 'vue'
import { hash } from '../ui/hash'

/** `#daily` is a board and `#daily/3` one of its past seasons, so both can be linked to. */
export const route = computed(() => {
  const [board, season] = hash.value.slice(1).split('/')
  return { board: board || 'live', season: Number(season) || undefined }
})

export const linkTo = (board: string, season?: number) => (season ? `#${board}/${season}` : `#${board}`)
