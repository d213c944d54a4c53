import { computed, shallowRef, watch, type Ref } from 'vue'
import type { Board } from '../sdk'
import { idle, player } from '../ui/game'
import { formatNumber } from '../ui/i18n'
import { t } from './messages'

const NEWS_MS = 4_000

/** Keeps a right-to-left nickname from reordering the sentence around it. */
const isolate = (name: string) => `\u2068${name}\u2069`

/** One line about the race: `news` is worth announcing, `hint` fills the time between. */
export function useCommentary(board: Ref<Board | undefined>) {
  const rank = computed(() => board.value?.standing?.rank)
  const score = computed(() => board.value?.standing?.score ?? 0)
  const ahead = computed(() => board.value?.ranks.find((row) => row.rank + 1 === rank.value && row.playerId !== player.value?.playerId))
  const event = shallowRef<'overtaken' | 'tookLead'>()

  watch(rank, (current, previous, onCleanup) => {
    event.value = undefined
    if (!current || !previous || !score.value) return
    if (current > previous) event.value = 'overtaken'
    else if (current === 1) event.value = 'tookLead'
    const timer = setTimeout(() => (event.value = undefined), NEWS_MS)
    onCleanup(() => clearTimeout(timer))
  })

  const news = computed(() => {
    if (idle.value) return t.value.idle
    if (event.value === 'overtaken' && ahead.value) return t.value.overtakenBy(isolate(ahead.value.nickname))
    return event.value && t.value[event.value]
  })

  const hint = computed(() => {
    if (!score.value) return t.value.start
    if (rank.value === 1) return t.value.leading
    // From outside the top, the nearest rival in sight is its last row.
    const rival = ahead.value ?? board.value?.ranks.at(-1)
    if (!rival || !rank.value || rival.rank >= rank.value) return undefined
    // Of equal scores the earlier ranks first, so drawing level is not enough.
    return t.value.chasing(formatNumber(Math.max(1, rival.score - score.value + 1)), isolate(rival.nickname))
  })

  return { rank, score, event, news, hint }
}
