import { computed, toRef, type WatchSource } from 'vue'
import { player, status } from '../ui/game'
import { useReading } from '../ui/reading'

/** A read that is also repeated when the connection returns or the player joins. Its result outlasts a failure. */
export function useLoaded<Result>(read: () => Promise<Result>, ...triggers: WatchSource[]) {
  const reading = useReading(read, { inputs: [() => status.value === 'reconnecting', () => player.value?.playerId, ...triggers] })
  const result = computed<Result | undefined>((known) => (reading.error ? known : reading.result))
  return { result, error: toRef(reading, 'error'), loading: toRef(reading, 'loading'), load: reading.reload }
}
