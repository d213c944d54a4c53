import { afterEach, beforeEach, vi } from 'vitest'
import { Pulseboard } from '../src/sdk'

type Message = Record<string, unknown>

/** A WebSocket whose far end the test plays, for the timings and losses that a real one cannot give on demand. */
export class ScriptedSocket {
  static readonly OPEN = 1
  readyState = 0
  sent: Message[] = []
  closed = false
  onopen?: () => void
  onmessage?: (event: { data: string }) => void
  onclose?: (event: { code: number }) => void

  constructor(readonly url: string) {
    sockets.push(this)
  }

  send(data: string) {
    if (this.readyState === ScriptedSocket.OPEN) this.sent.push(JSON.parse(data))
  }

  close() {
    this.closed = true
  }

  all(type: string) {
    return this.sent.filter((message) => message.type === type)
  }

  async open() {
    this.readyState = ScriptedSocket.OPEN
    this.onopen?.()
    await this.push({ type: 'Time', at: new Date().toISOString() })
    return this
  }

  async push(message: Message) {
    this.onmessage?.({ data: JSON.stringify(message) })
    await pass(0)
  }

  /** Replies to the newest request of a type. */
  async answer(type: string, reply: Message) {
    await pass(0)
    await this.push({ ...reply, id: this.all(type).at(-1)!.id })
  }

  refuse(type: string, code: string) {
    return this.answer(type, { type: 'Error', code, message: `refused: ${code}` })
  }

  welcome(fields: Message = {}) {
    return this.answer('NewUser', { type: 'Welcome', playerId: 'p1', nickname: 'mia', token: 'token-1', ttlMs: 20_000, ...fields })
  }

  /** The server's close frame has arrived, and `onclose` is still to come. */
  startClosing() {
    this.readyState = 2
  }

  async hangUp(code = 1006) {
    this.onclose?.({ code })
    await pass(0)
  }
}

export const sockets: ScriptedSocket[] = []
export const socket = () => sockets.at(-1)!
export const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms)

let window: EventTarget
export const fire = (event: string) => window.dispatchEvent(new Event(event))

export const newClient = () => new Pulseboard('https://game.example/scores')

export async function joinedClient(idleAfterMs?: number | 'ttl') {
  const client = newClient()
  client.idleAfterMs = idleAfterMs
  const joining = client.join('mia')
  await socket().open()
  await socket().welcome()
  await joining
  return client
}

/** Runs the clock to the next connection attempt, and gives how long that took. */
export async function nextAttempt(): Promise<number> {
  const [before, start] = [sockets.length, Date.now()]
  while (sockets.length === before && vi.getTimerCount()) await vi.advanceTimersToNextTimerAsync()
  if (sockets.length === before) throw new Error('The client did not try again')
  return Date.now() - start
}

export async function reconnect() {
  await socket().hangUp()
  await nextAttempt()
  return socket().open()
}

beforeEach(() => {
  vi.useFakeTimers()
  sockets.length = 0
  window = new EventTarget()
  const stored = new Map<string, string>()
  vi.stubGlobal('WebSocket', ScriptedSocket)
  vi.stubGlobal('addEventListener', window.addEventListener.bind(window))
  vi.stubGlobal('reportError', vi.fn())
  vi.stubGlobal('localStorage', { getItem: (key: string) => stored.get(key) ?? null, setItem: stored.set.bind(stored), clear: () => stored.clear() })
})

afterEach(() => {
  vi.clearAllTimers()
  vi.useRealTimers()
  vi.restoreAllMocks()
  vi.unstubAllGlobals()
})
