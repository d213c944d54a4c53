import { PulseboardError } from './error.js'
import type { BoardDefinition, BoardPage, GameInfo, Row, Season } from './types.js'

export interface BoardQuery {
  limit?: number
  offset?: number
  season?: number
  /** Only these players' rows, such as a friends list. */
  players?: string[]
}

export interface RequestOptions {
  /** An array repeats its name, and undefined is left out. */
  query?: Record<string, unknown>
  body?: unknown
  headers?: Record<string, string>
}

/** The HTTP API. It opens no socket, so it also serves pages that only read, and the operator's console. */
export class Api {
  /** The server's address, ending in a slash. */
  readonly url: string
  readonly #token?: () => string | undefined | Promise<string | undefined>

  constructor(url: string, token?: () => string | undefined | Promise<string | undefined>) {
    this.url = baseUrl(url)
    this.#token = token
  }

  game(): Promise<GameInfo> {
    return this.request('GET', 'api/game')
  }

  async boards(): Promise<BoardDefinition[]> {
    return (await this.request<{ boards: BoardDefinition[] }>('GET', 'api/boards')).boards
  }

  board(board: string, query: BoardQuery = {}): Promise<BoardPage> {
    // An id may hold a comma, so each goes in a `player`. The empty `players` keeps an empty list from meaning everyone.
    return this.request('GET', boardPath(board), { query: { ...query, player: query.players, players: query.players && '' } })
  }

  /** Rejects with `not_found` if the player has no row. */
  row(board: string, playerId: string, query?: { around?: number; season?: number }): Promise<Row & { around?: Row[] }> {
    return this.request('GET', `${boardPath(board)}/players/${encodeURIComponent(playerId)}`, { query })
  }

  /** Newest first, starting with the current one. */
  async seasons(board: string): Promise<Season[]> {
    return (await this.request<{ seasons: Season[] }>('GET', `${boardPath(board)}/seasons`)).seasons
  }

  /** Any request, by a path such as `api/bans`. Gives the decoded JSON, or undefined for a 204. */
  async request<Reply>(method: string, path: string, options?: RequestOptions): Promise<Reply> {
    const response = await this.fetch(method, path, options)
    return response.status === 204 ? (undefined as Reply) : response.json().catch(unreachable)
  }

  /** As `request`, for replies that are not JSON. */
  async fetch(method: string, path: string, { query = {}, body, headers }: RequestOptions = {}): Promise<Response> {
    const url = new URL(path, this.url)
    for (const [name, value] of Object.entries(query)) {
      for (const each of [value ?? []].flat()) url.searchParams.append(name, `${each}`)
    }
    const token = await this.#token?.()
    const response = await fetch(url, {
      method,
      body: JSON.stringify(body),
      headers: {
        ...(token && { Authorization: `Bearer ${token}` }),
        ...(body !== undefined && { 'Content-Type': 'application/json' }),
        ...headers,
      },
    }).catch(unreachable)
    if (response.ok) return response
    // A proxy's error page has no code of ours.
    const { code = 'unavailable', message = `HTTP ${response.status}` } = await response.json().catch(() => ({}))
    throw new PulseboardError(code, message)
  }
}

export function baseUrl(url: string): string {
  const { origin, pathname } = new URL(url, globalThis.location?.href)
  return origin + pathname.replace(/\/?$/, '/')
}

export function boardPath(board: string): string {
  return `api/boards/${encodeURIComponent(board)}`
}

function unreachable(cause: unknown): never {
  throw new PulseboardError('offline', 'No answer from the server. Is it running, with this page in --allowed-origins?', { cause })
}
