import { PulseboardError } from './error.js'
import { Emitter } from './listeners.js'
import type { ClientMessage, ServerMessage } from './messages.js'
import type { Status } from './types.js'

const FIRST_RETRY_MS = 500
const LONGEST_RETRY_MS = 15_000
/** A socket must last this long before the delays start again from the shortest. */
const STABLE_MS = 10_000
/** Silence after which the socket is probed: in general, and after a message that should show. */
const QUIET_MS = 20_000
const ECHO_MS = 4_000
/** How long a handshake or a probe may take. */
const ANSWER_MS = 8_000

const FLOOD = 1008
const FINAL_STATUS: Record<number, Status> = { 4003: 'banned', 4004: 'erased' }

interface Waiter {
  resolve(value: unknown): void
  reject(error: PulseboardError): void
}

/** One WebSocket at a time, replaced whenever it closes or stops answering. */
export class Connection extends Emitter<{ status: Status; message: ServerMessage }> {
  status: Status = 'connecting'
  /** The server's clock minus this device's. */
  clockOffsetMs = 0

  readonly #url: string
  readonly #lifetime = new AbortController()
  #socket?: WebSocket
  #retryMs = FIRST_RETRY_MS
  #openedAt = Infinity
  /** The one next step: reconnect, probe, or give up on the socket. */
  #timer?: ReturnType<typeof setTimeout>
  #expecting: 'nothing' | 'echo' | 'answer' = 'nothing'
  #lastId = 0
  #awaitingOpen: Waiter[] = []
  readonly #awaitingReply = new Map<number | undefined, Waiter>()

  constructor(url: string) {
    super()
    this.#url = url
    // After any of these a dead socket may still read OPEN.
    for (const event of ['online', 'offline', 'pageshow', 'visibilitychange']) {
      this.listen(event, () => (this.#socket ? this.#probe() : this.#open()))
    }
    this.#open()
  }

  get ended(): boolean {
    return this.#lifetime.signal.aborted
  }

  /** False from the server's close frame on, which can be well before the status changes. */
  get writable(): boolean {
    return this.#socket?.readyState === WebSocket.OPEN
  }

  /** Listens on the window until the connection ends. */
  listen(event: string, listener: () => void): void {
    addEventListener(event, listener, { capture: true, signal: this.#lifetime.signal })
  }

  /** Sends now or never. */
  send(message: ClientMessage): void {
    if (this.status === 'connected') this.#socket?.send(JSON.stringify(message))
  }

  /** Sends a message that the server will react to, so that silence is suspicious. */
  sendExpectingEcho(message: ClientMessage): void {
    this.send(message)
    if (this.#expecting !== 'nothing' || this.status !== 'connected') return
    this.#expecting = 'echo'
    this.#after(ECHO_MS, () => this.#probe())
  }

  async opened(): Promise<void> {
    if (this.ended) throw this.#lostError()
    if (this.status !== 'connected') await new Promise((resolve, reject) => this.#awaitingOpen.push({ resolve, reject }))
  }

  /** Rejects with `offline` if there is no socket, or it is lost before the reply. */
  request<Reply>(message: ClientMessage): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.status !== 'connected') throw this.#lostError()
      const id = ++this.#lastId
      this.#awaitingReply.set(id, { resolve, reject })
      this.sendExpectingEcho({ ...message, id })
    })
  }

  /** Gives up on the socket, and opens another after a delay that grows. */
  reconnect(): void {
    if (this.ended) return
    if (Date.now() - this.#openedAt > STABLE_MS) this.#retryMs = FIRST_RETRY_MS
    this.#after(this.#retryMs * (0.5 + Math.random() / 2), () => this.#open())
    this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS)
    this.#drop('reconnecting')
  }

  end(status: Status): void {
    if (this.ended) return
    this.#lifetime.abort()
    clearTimeout(this.#timer)
    this.#drop(status)
    for (const waiter of this.#awaitingOpen.splice(0)) waiter.reject(this.#lostError())
  }

  #open(): void {
    const socket = (this.#socket = new WebSocket(this.#url))
    this.#awaitAnswer()
    socket.onopen = () => {
      this.#openedAt = Date.now()
      this.status = 'connected'
      this.send({ type: 'GetTime' })
      this.emit('status', this.status)
      for (const waiter of this.#awaitingOpen.splice(0)) waiter.resolve(undefined)
    }
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data))
    socket.onclose = ({ code }) => {
      if (code === FLOOD) {
        this.#retryMs = LONGEST_RETRY_MS
        this.#openedAt = Infinity
      }
      const final = FINAL_STATUS[code]
      if (final) this.end(final)
      else this.reconnect()
    }
  }

  #receive(message: ServerMessage): void {
    this.#expecting = 'nothing'
    this.#after(QUIET_MS, () => this.#probe())
    if (message.type === 'Time') this.clockOffsetMs = Date.parse(message.at) - Date.now()

    const waiter = this.#awaitingReply.get(message.id)
    this.#awaitingReply.delete(message.id)
    if (waiter && message.type === 'Error') return waiter.reject(new PulseboardError(message.code, message.message))
    waiter?.resolve(message)
    this.emit('message', message)
  }

  #probe(): void {
    if (this.#expecting === 'answer') return
    this.send({ type: 'GetTime' })
    this.#awaitAnswer()
  }

  #awaitAnswer(): void {
    this.#expecting = 'answer'
    this.#after(ANSWER_MS, () => this.reconnect())
  }

  #after(delayMs: number, step: () => void): void {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(step, delayMs)
  }

  #drop(status: Status): void {
    const socket = this.#socket
    if (socket) {
      // A dead socket can take minutes to report its close, so it is not waited for.
      socket.onopen = socket.onmessage = socket.onclose = null
      socket.close()
    }
    this.#socket = undefined
    this.#openedAt = Infinity
    if (status === this.status) return
    this.status = status
    for (const waiter of this.#awaitingReply.values()) waiter.reject(this.#lostError())
    this.#awaitingReply.clear()
    this.emit('status', status)
  }

  #lostError(): PulseboardError {
    if (!this.ended) return new PulseboardError('offline', 'The connection was lost')
    return new PulseboardError(this.status === 'banned' ? 'banned' : 'closed', `The connection has ended: ${this.status}`)
  }
}
