import type { Connection } from './connection.js'
import { hasCode, PulseboardError } from './error.js'
import { Identity, type Guest } from './identity.js'
import { Emitter } from './listeners.js'
import type { Player, Status, TokenSource } from './types.js'

const PROTOCOL_VERSION = 1

/** Who the player is, and whether they are present: joins, rejoins on each new socket, and goes idle. */
export class Session extends Emitter<{ player: Player | null; idle: boolean; error: PulseboardError }> {
  player: Player | null = null
  idle = false
  idleAfterMs?: number | 'ttl'
  joining?: Promise<Player>

  readonly #connection: Connection
  readonly #identity: Identity
  #tokenSource?: TokenSource
  #welcomed = false
  /** Whether leaving is the player's latest wish, which a join already under way must not undo. */
  #left = false
  #followsOtherTabs = false
  #lastInput = 0
  #idleTimer?: ReturnType<typeof setTimeout>

  constructor(connection: Connection, serverUrl: string) {
    super()
    this.#connection = connection
    this.#identity = new Identity(serverUrl)
    connection.on('status', (status) => this.#follow(status))
    connection.on('message', ({ type }) => {
      if (type !== 'Ping') return
      // A hidden tab's timers run late, but its messages arrive on time.
      this.#checkIdle()
      if (this.present) connection.send({ type: 'Heartbeat' })
    })
    connection.listen('storage', () => this.#adoptSavedGuest())
    for (const event of ['pointerdown', 'keydown']) connection.listen(event, () => this.noteInput())
  }

  /** Whether the server has welcomed the player on a socket that is still open, and they have not left since. */
  get present(): boolean {
    return this.#welcomed && this.#connection.writable
  }

  join(who: string | TokenSource): Promise<Player> {
    this.#left = false
    this.#followsOtherTabs = typeof who === 'string'
    this.#tokenSource = typeof who === 'string' ? undefined : who
    this.noteInput()
    return this.#start(typeof who === 'string' ? who : undefined)
  }

  async resume(): Promise<Player | null> {
    this.#followsOtherTabs = !this.#tokenSource
    return this.#tokenSource || this.#identity.guest ? this.ensurePresent() : null
  }

  async ensurePresent(): Promise<Player> {
    this.#left = false
    this.noteInput()
    try {
      if (this.joining) return await this.joining
    } catch (error) {
      // A refused rename leaves the player present under the old name.
      if (!this.present) throw error
    }
    if (this.present) return this.player!
    if (this.#tokenSource || this.#identity.guest) return this.#start()
    throw new PulseboardError('not_joined', 'Call join() first')
  }

  noteInput(): void {
    this.#lastInput = Date.now()
  }

  leave(): void {
    if (!this.player) return
    if (this.present) this.#connection.send({ type: 'UserInactive' })
    this.#welcomed = false
    this.#left = true
    this.#setIdle(true)
  }

  async token(): Promise<string | undefined> {
    try {
      return this.#tokenSource ? await this.#tokenSource() : this.#identity.guest?.token
    } catch (cause) {
      throw new PulseboardError('unavailable', `The token callback failed: ${cause}`, { cause })
    }
  }

  #start(nickname?: string): Promise<Player> {
    // Joins take turns, so that a second one presents the token that the first was given.
    const greet = () => this.#greet(nickname)
    const joining: Promise<Player> = (this.joining?.then(greet, greet) ?? greet()).finally(() => {
      if (this.joining === joining) this.joining = undefined
    })
    return (this.joining = joining)
  }

  async #greet(nickname?: string): Promise<Player> {
    await this.#connection.opened()
    const guest = this.#tokenSource ? undefined : this.#identity.guest
    try {
      const token = await this.token()
      const hello = { type: 'NewUser', version: PROTOCOL_VERSION, nickname: nickname ?? guest?.nickname, token }
      return this.#welcome(await this.#connection.request(hello))
    } catch (error) {
      const invalid = hasCode(error, 'token_invalid')
      // A player who is only coming back has nobody waiting to try again for them.
      const postponed = !nickname && (guest || this.player) && hasCode(error, 'unavailable', 'rate_limited')
      if (invalid) this.#forget()
      if (postponed) this.#connection.reconnect()
      if (postponed || hasCode(error, 'offline') || (invalid && guest && nickname)) return this.#greet(nickname)
      // This rename stood in for the rejoin on a new socket.
      if (nickname && this.player && !this.present && !this.idle) await this.#greet()
      throw error
    }
  }

  #welcome({ playerId, nickname, token, loginTime, ttlMs }: Player & Guest): Player {
    if (!this.#tokenSource) this.#identity.guest = { playerId, nickname, token }
    const player = { playerId, nickname, loginTime, ttlMs }
    this.#welcomed = true
    this.#setPlayer(player)
    if (this.#left) this.leave()
    else this.#setIdle(false)
    this.#checkIdle()
    return player
  }

  #follow(status: Status): void {
    this.#welcomed = false
    if (status === 'connected' && this.player && !this.idle && !this.joining) this.#rejoin()
    if (status === 'erased') this.#forget()
    if (this.#connection.ended) clearTimeout(this.#idleTimer)
  }

  #rejoin(): void {
    this.#start().catch((error) => this.#connection.ended || this.emit('error', error))
  }

  /** Another tab joined or renamed the guest. */
  #adoptSavedGuest(): void {
    const guest = this.#identity.guest
    if (!guest || !this.#followsOtherTabs || this.idle || this.joining) return
    if (!this.player) this.noteInput()
    if (guest.playerId !== this.player?.playerId || guest.nickname !== this.player.nickname) this.#rejoin()
  }

  #checkIdle(): void {
    clearTimeout(this.#idleTimer)
    const limitMs = this.idleAfterMs === 'ttl' ? this.player?.ttlMs : this.idleAfterMs
    if (!limitMs || this.idle) return
    const leftMs = this.#lastInput + limitMs - Date.now()
    if (leftMs > 0) this.#idleTimer = setTimeout(() => this.#checkIdle(), leftMs)
    else this.leave()
  }

  #forget(): void {
    if (!this.#tokenSource) this.#identity.guest = undefined
    this.#welcomed = false
    this.#setPlayer(null)
  }

  #setPlayer(player: Player | null): void {
    if (player !== this.player) this.emit('player', (this.player = player))
  }

  #setIdle(idle: boolean): void {
    if (idle !== this.idle) this.emit('idle', (this.idle = idle))
  }
}
