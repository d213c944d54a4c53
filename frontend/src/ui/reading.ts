import { onScopeDispose, shallowReactive, watch, type WatchSource } from 'vue'
import { hasCode } from '../sdk/error'

const RETRY_MS = 2_000

export interface Reading<Result> {
  result?: Result
  error?: unknown
  loading: boolean
  reload: () => Promise<void>
}

/**
 * A read that is repeated when an input changes, while the server is away, and every `everyMs` if that is given.
 * The last result stays while the next is on its way, so that the control in use keeps the focus.
 */
export function useReading<Result>(read: () => Promise<Result>, { inputs = [], everyMs }: { inputs?: WatchSource[]; everyMs?: number } = {}) {
  const reading = shallowReactive<Reading<Result>>({ loading: false, reload })
  let newest = 0
  let timer: number | undefined

  function abandon() {
    clearTimeout(timer)
    return ++newest
  }

  async function reload() {
    const turn = abandon()
    reading.loading = true
    const outcome = await read().then(
      (result) => ({ result, error: undefined }),
      (error: unknown) => ({ result: undefined, error }),
    )
    if (turn !== newest) return
    Object.assign(reading, outcome, { loading: false })
    const pause = everyMs ?? (hasCode(outcome.error, 'offline', 'unavailable') ? RETRY_MS * (1 + Math.random()) : undefined)
    if (pause) timer = setTimeout(reload, pause)
  }

  watch(inputs, reload)
  onScopeDispose(abandon)
  void reload()
  return reading
}
