import { onScopeDispose, ref, shallowReactive, shallowRef, watch, type WatchSource } from 'vue'
import { hasCode } from '../sdk/error'

const RETRY_MS = 3000

export interface Reading<Result> {
  result?: Result
  error?: unknown
  reload: () => Promise<void>
}

/**
 * A read that is repeated when an input changes, while the server is away, and every `everyMs` if that is given.
 * The last result stays while the next is on its way, so that the control in use keeps the focus.
 */
export function useReading<Result>(read: () => Promise<Result>, { inputs = [], everyMs }: { inputs?: WatchSource[]; everyMs?: number } = {}) {
  const reading = shallowReactive<Reading<Result>>({ reload })
  let newest = 0
  let timer: number | undefined

  function abandon() {
    clearTimeout(timer)
    return ++newest
  }

  async function reload() {
    const turn = abandon()
    const outcome = await read().then(
      (result) => ({ result, error: undefined }),
      (error: unknown) => ({ result: undefined, error }),
    )
    if (turn !== newest) return
    Object.assign(reading, outcome)
    const pause = everyMs ?? (hasCode(outcome.error, 'offline', 'unavailable') ? RETRY_MS : undefined)
    if (pause) timer = setTimeout(reload, pause)
  }

  watch(inputs, reload)
  onScopeDispose(abandon)
  void reload()
  return reading
}

/** Runs what a button asks for, one at a time, and keeps its failure to be shown. */
export function useAction() {
  const busy = ref(false)
  const error = shallowRef<unknown>()

  async function run(action: () => Promise<unknown>) {
    if (busy.value) return
    busy.value = true
    error.value = undefined
    try {
      await action()
    } catch (failure) {
      error.value = failure
    } finally {
      busy.value = false
    }
  }

  return { busy, error, run }
}
