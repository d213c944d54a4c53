import { applyChanges, type RankUpdate } from './changes.js'
import type { Connection } from './connection.js'
import { hasCode, PulseboardError } from './error.js'
import { notify, type Listener } from './listeners.js'
import type { ServerMessage } from './messages.js'
import type { Session } from './session.js'
import type { Board, Online, Standing } from './types.js'

const RETRY_MS = 2_000

interface Watcher<State> {
  onChange: Listener<State>
  onError?: Listener<PulseboardError>
}

/** Something the server pushes, and those who watch it. */
class Topic<State> {
  readonly watchers = new Set<Watcher<State>>()
  subscribed = false
  state?: State
  error?: PulseboardError

  add(watcher: Watcher<State>): void {
    this.watchers.add(watcher)
    if (this.state) notify(watcher.onChange, structuredClone(this.state))
    else if (this.error) notify(watcher.onError, this.error)
  }

  publish(state: State): void {
    this.state = state
    this.error = undefined
    // Each gets a copy: the next changes are applied to this state, so no watcher may sort or edit it.
    for (const { onChange } of [...this.watchers]) notify(onChange, structuredClone(state))
  }

  fail(error: PulseboardError): void {
    this.reset()
    this.error = error
    for (const { onError = reportError } of [...this.watchers]) notify(onError, error)
  }

  reset(): void {
    this.subscribed = false
    this.state = undefined
  }
}

/** Keeps the server's subscriptions equal to what is watched, across sockets and joins. */
export class Subscriptions {
  readonly #connection: Connection
  readonly #session: Session
  readonly #boards = new Map<string, Topic<Board>>()
  readonly #standings = new Map<string, Standing>()
  readonly #online = new Topic<Online>()
  #playerId?: string

  constructor(connection: Connection, session: Session) {
    this.#connection = connection
    this.#session = session
    connection.on('message', (message) => this.#receive(message))
    connection.on('status', () => {
      for (const topic of [this.#online, ...this.#boards.values()]) topic.reset()
      this.#standings.clear()
      this.#sync()
    })
    session.on('player', (player) => {
      if (player?.playerId !== this.#playerId) this.#dropStandings()
      this.#playerId = player?.playerId
      // A player may be allowed what a visitor was refused, and is told who is online.
      this.#online.subscribed = false
      this.#sync()
    })
  }

  watchBoard(board: string, watcher: Watcher<Board>): () => void {
    const topic = this.#boards.get(board) ?? new Topic()
    this.#boards.set(board, topic)
    return this.#watch(topic, watcher, () => {
      this.#boards.delete(board)
      this.#standings.delete(board)
      this.#connection.send({ type: 'Unsubscribe', board })
    })
  }

  watchOnline(watcher: Watcher<Online>): () => void {
    return this.#watch(this.#online, watcher, () => {
      this.#online.reset()
      this.#connection.send({ type: 'UnsubscribeOnline' })
    })
  }

  #watch<State>(topic: Topic<State>, watcher: Watcher<State>, unsubscribe: () => void): () => void {
    topic.add(watcher)
    this.#sync()
    return () => {
      if (topic.watchers.delete(watcher) && !topic.watchers.size) unsubscribe()
    }
  }

  #sync(): void {
    if (this.#connection.status !== 'connected') return
    for (const [board, topic] of this.#boards) this.#subscribe(topic, 'Subscribe', board)
    this.#subscribe(this.#online, 'SubscribeOnline')
  }

  #subscribe<State>(topic: Topic<State>, type: string, board?: string): void {
    if (topic.subscribed || !topic.watchers.size) return
    topic.subscribed = true
    this.#connection.request({ type, board }).catch((error: PulseboardError) => {
      if (hasCode(error, 'offline') || this.#connection.ended) return
      if (hasCode(error, 'unavailable', 'rate_limited')) setTimeout(() => this.#sync(), RETRY_MS * (1 + Math.random()))
      const joining = this.#session.joining
      if (!joining || !hasCode(error, 'unauthorized')) return topic.fail(error)
      // The join that is under way will subscribe again, so this refusal stands only if it fails.
      topic.reset()
      joining.catch(() => topic.fail(error))
    })
  }

  #receive(message: ServerMessage): void {
    if (message.type === 'RankUpdate') this.#updateBoard(message)
    if (message.type === 'Standing') this.#updateStanding(message)
    if (message.type === 'OnlineUpdate' && this.#online.watchers.size) this.#online.publish(message)
    if (message.type === 'Error' && message.board) {
      this.#standings.delete(message.board)
      this.#boards.get(message.board)?.fail(new PulseboardError(message.code, message.message))
    }
  }

  #updateBoard(update: RankUpdate): void {
    const { board, at, total } = update
    const topic = this.#boards.get(board)
    // Every socket starts out watching `live`, wanted or not.
    if (!topic) return this.#connection.send({ type: 'Unsubscribe', board })
    const ranks = 'ranks' in update ? update.ranks : topic.state && applyChanges(topic.state.ranks, update.changes, at)
    // Changes with nothing to apply them to belong to an earlier subscription; a whole update follows.
    if (ranks) topic.publish({ board, at, total, ranks, standing: this.#standings.get(board) ?? null })
  }

  #dropStandings(): void {
    this.#standings.clear()
    for (const topic of this.#boards.values()) if (topic.state?.standing) topic.publish({ ...topic.state, standing: null })
  }

  #updateStanding(standing: Standing): void {
    const topic = this.#boards.get(standing.board)
    if (topic) this.#standings.set(standing.board, standing)
    if (topic?.state) topic.publish({ ...topic.state, standing })
  }
}
