/** Passes a value on at once after a quiet spell, and otherwise only the newest, once an interval. */
export function paced<Value extends object>(use: (value: Value) => void, intervalMs: number) {
  let waiting: Value | undefined
  let timer: ReturnType<typeof setTimeout> | undefined

  function flush(): void {
    const value = waiting
    waiting = undefined
    timer = value && setTimeout(flush, intervalMs)
    if (value) use(value)
  }

  return {
    offer(value: Value): void {
      waiting = value
      if (!timer) flush()
    },
    cancel: () => clearTimeout(timer),
  }
}
