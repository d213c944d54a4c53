import { ref, shallowRef } from 'vue'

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
