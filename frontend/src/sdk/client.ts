import { Api, baseUrl, boardPath } from './api.js'
import { Connection } from './connection.js'
import { hasCode, PulseboardError } from './error.js'
import { Emitter, type Listener } from './listeners.js'
import type { ClientMessage } from './messages.js'
import { Session } from './session.js'
import { Subscriptions } from './subscriptions.js'
import type { Best, Board, NewRecord, Online, Player, Row, Run, RunClaim, RunResult, Standing, Status, TokenSource } from './types.js'

/** Below the server's default burst, so that clicks held through an outage are not refused. */
const MAX_HELD_CLICKS = 50
const SUBMIT_RETRY_MS = [500, 1_500, 4_000]

export interface Options {
  /** The server's address. By default, the folder that this script was loaded from. */
  url?: string
  /** Leave after this long with no input; `'ttl'` is the server's own limit. Off by default. */
  idleAfterMs?: number | 'ttl'
}

export interface Events {
  status: Status
  /** Joined, rejoined or renamed; null when the server no longer accepts the player. */
  player: Player | null
  idle: boolean
  standing: Standing
  record: NewRecord
  /** An error that no call is waiting for, such as a refused click. */
  error: PulseboardError
}

const clients = new Map<string, Pulseboard>()

/** Names each ended client that `connect` has put a new one in place of. */
export const sharedClients = new Emitter<{ replaced: Pulseboard }>()

/** The page's one client for a server. The custom elements use it too. */
export function connect({ url = import.meta.url.replace(/[^/]*$/, ''), idleAfterMs }: Options = {}): Pulseboard {
  const server = baseUrl(url)
  const previous = clients.get(server)
  const client = previous && !previous.ended ? previous : new Pulseboard(server)
  clients.set(server, client)
  if (previous?.ended) sharedClients.emit('replaced', previous)
  if (idleAfterMs !== undefined) client.idleAfterMs = idleAfterMs
  return client
}

export class Pulseboard {
  /** HTTP reads, made with the player's token once they have joined. */
  readonly api: Api

  readonly #events = new Emitter<Events>()
  readonly #connection: Connection
  readonly #session: Session
  readonly #subscriptions: Subscriptions
  #heldClicks = 0

  /** A client with a socket of its own. Pages normally call `connect`. */
  constructor(url: string) {
    const events = this.#events
    this.api = new Api(url, () => (this.player ? session.token() : undefined))
    const connection = (this.#connection = new Connection(`${this.api.url.replace('http', 'ws')}ws?updates=changes`))
    const session: Session = (this.#session = new Session(connection, this.api.url))
    this.#subscriptions = new Subscriptions(connection, session)

    for (const name of ['player', 'idle', 'error'] as const) session.on(name, (value) => events.emit(name, value))
    connection.on('status', (status) => events.emit('status', status))
    connection.on('message', (message) => {
      if (message.type === 'Standing') events.emit('standing', message)
      if (message.type === 'NewRecord') events.emit('record', message)
      if (message.type === 'Error' && !message.board) events.emit('error', new PulseboardError(message.code, message.message))
    })
  }

  get status(): Status {
    return this.#connection.status
  }

  /** Whether the status is final. */
  get ended(): boolean {
    return this.#connection.ended
  }

  get player(): Player | null {
    return this.#session.player
  }

  /** Whether the player has left, by `leave` or `idleAfterMs`. */
  get idle(): boolean {
    return this.#session.idle
  }

  set idleAfterMs(limit: Options['idleAfterMs']) {
    this.#session.idleAfterMs = limit
  }

  /** The server's time in milliseconds, to compare with `ClickTime` on a device whose clock is wrong. */
  now(): number {
    return Date.now() + this.#connection.clockOffsetMs
  }

  /** Returns a function that stops listening. */
  on<Name extends keyof Events>(name: Name, listener: Listener<Events[Name]>): () => void {
    return this.#events.on(name, listener)
  }

  /** Joins as a guest with a nickname, which renames a returning guest, or with the backend's tokens. */
  join(who: string | TokenSource): Promise<Player> {
    return this.#session.join(who)
  }

  /** Comes back as the saved guest, or from idle. Gives null if there is nobody to come back as. */
  resume(): Promise<Player | null> {
    return this.#session.resume()
  }

  /** Goes offline now but keeps watching. The next click, score or run rejoins. */
  leave(): void {
    this.#session.leave()
  }

  /** Closes the socket for good. The player stays online until their TTL ends, unless they `leave` first. */
  close(): void {
    this.#connection.end('closed')
  }

  /** One point on every clicks board. Gives false if the click was dropped because too many are waiting. */
  click(): boolean {
    this.#session.noteInput()
    if (this.#session.present) {
      this.#sendClick()
      return true
    }
    if (this.#heldClicks >= MAX_HELD_CLICKS) return false
    this.#heldClicks++
    this.#session.ensurePresent().then(
      () => {
        this.#sendClick()
        // A click brings a player back, so one who left after making these must leave again.
        if (!--this.#heldClicks && this.idle) this.#connection.send({ type: 'UserInactive' })
      },
      (error) => {
        this.#heldClicks--
        this.#events.emit('error', error)
      },
    )
    return true
  }

  /** Submits to a board whose source is `players`. It is retried if the reply is lost, and counts once. */
  async submit(board: string, score: number, metadata?: unknown): Promise<Row & { previousRank: number | null }> {
    const { playerId, nickname } = await this.#session.ensurePresent()
    const headers = { 'Idempotency-Key': crypto.getRandomValues(new Uint32Array(4)).join('-') }
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.api.request('POST', `${boardPath(board)}/scores`, { body: { playerId, nickname, score, metadata }, headers })
      } catch (error) {
        const delayMs = SUBMIT_RETRY_MS[attempt]
        if (!delayMs || !hasCode(error, 'offline', 'unavailable')) throw error
        await new Promise((resolve) => setTimeout(resolve, delayMs))
      }
    }
  }

  startRun(): Promise<Run> {
    return this.#askAsPlayer({ type: 'GameStart' })
  }

  endRun(claim: RunClaim): Promise<RunResult> {
    return this.#askAsPlayer({ ...claim, type: 'GameEnd' })
  }

  /** The player's own score, 0 if none, and the first row. */
  best(board: string): Promise<Best> {
    return this.#askAsPlayer({ type: 'GetBest', board })
  }

  /** Calls `onChange` with the whole top now and after every change. Returns a function that stops watching. */
  watch(board: string, onChange: Listener<Board>, onError?: Listener<PulseboardError>): () => void {
    return this.#subscriptions.watchBoard(board, { onChange, onError })
  }

  watchOnline(onChange: Listener<Online>, onError?: Listener<PulseboardError>): () => void {
    return this.#subscriptions.watchOnline({ onChange, onError })
  }

  #sendClick(): void {
    this.#connection.sendExpectingEcho({ type: 'UserClick' })
  }

  /** These requests are safe to repeat, so one that loses its socket is sent again on the next. */
  async #askAsPlayer<Reply>(message: ClientMessage): Promise<Reply> {
    await this.#session.ensurePresent()
    return this.#connection.request<Reply>(message).catch((error) => {
      if (hasCode(error, 'offline')) return this.#askAsPlayer(message)
      throw error
    })
  }
}
