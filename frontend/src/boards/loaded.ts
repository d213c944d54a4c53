import { onScopeDispose, shallowRef, watch, type WatchSource } from 'vue'
import { hasCode } from '../sdk/error'
import { player, status } from '../ui/game'

const RETRY_MS = 2_000

/** The result of an HTTP read, made again when a trigger changes, the connection returns or the player joins, and through an outage. */
export function useLoaded<Result>(read: () => Promise<Result>, ...triggers: WatchSource[]) {
  const result = shallowRef<Result>()
  const error = shallowRef<unknown>()
  const loading = shallowRef(false)
  let newest = 0

  async function load() {
    const turn = ++newest
    loading.value = true
    try {
      const value = await read()
      if (turn !== newest) return
      result.value = value
      error.value = undefined
    } catch (failure) {
      if (turn !== newest) return
      error.value = failure
      if (hasCode(failure, 'unavailable', 'offline')) setTimeout(() => turn === newest && load(), RETRY_MS * (1 + Math.random()))
    }
    loading.value = false
  }

  watch([() => status.value === 'reconnecting', () => player.value?.playerId, ...triggers], load, { immediate: true })
  onScopeDispose(() => newest++)
  return { result, error, loading, load }
}
