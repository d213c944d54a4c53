import { shallowRef, watch, type WatchSource } from 'vue'
import { player, status } from '../ui/game'

/** The result of an HTTP read, made again when a trigger changes, the connection returns or the player joins. */
export function useLoaded<Result>(read: () => Promise<Result>, ...triggers: WatchSource[]) {
  const result = shallowRef<Result>()
  const error = shallowRef<unknown>()
  let newest = 0

  async function load() {
    const turn = ++newest
    try {
      const value = await read()
      if (turn !== newest) return
      result.value = value
      error.value = undefined
    } catch (failure) {
      if (turn === newest) error.value = failure
    }
  }

  watch([() => status.value === 'reconnecting', () => player.value?.playerId, ...triggers], load, { immediate: true })
  return { result, error, load }
}
