import { Api, boardPath, type RequestOptions } from '../sdk/api'
import { hasCode } from '../sdk/error'
import type { BoardDefinition, Row } from '../sdk/types'

export interface Finding {
  check: string
  level: 'ok' | 'warning' | 'serious'
  detail: string
  fix: string
}

/** `clicks` and `removals` are running totals for the whole game; `sockets` is the answering server's. */
export interface Status {
  at: string
  build: string
  game: string
  online: number
  sockets: number
  clicks: number
  removals: { notification: number; sweep: number; delayMs: number }
  notifications: { arriving: boolean; fix: string }
  findings: Finding[]
  webhooks: { enabled: boolean; backlog: number; dropped: number }
}

export interface Named {
  playerId: string
  nickname?: string
}

export interface OnlinePage {
  count: number
  players: (Named & { loginTime: string; lastSeen: string })[]
  next: string | null
}

export interface PlayerReport {
  playerId: string
  online: boolean
  banned: boolean
  rows: (Row & { board: string })[]
}

export interface Ban {
  playerId: string
  bannedAt: string
}

export interface RowFilter {
  nickname?: string
  guests?: true
  minScore?: number
  maxScore?: number
  since?: string
}

/** Always by number: "the current one" could be another by the time a removal is confirmed. */
export interface BoardSeason {
  board: string
  season: number
}

export type Settings = Omit<BoardDefinition, 'name' | 'season'>

/** Every request that the console makes: the SDK's reads, and the admin's own. */
export class AdminApi extends Api {
  readonly #onKeyRefused?: () => void

  constructor(key: () => string | undefined, onKeyRefused?: () => void) {
    super(new URL('.', location.href).href, key)
    this.#onKeyRefused = onKeyRefused
  }

  override async fetch(method: string, path: string, options?: RequestOptions): Promise<Response> {
    try {
      return await super.fetch(method, path, options)
    } catch (error) {
      if (hasCode(error, 'unauthorized', 'token_invalid')) this.#onKeyRefused?.()
      throw error
    }
  }

  status(): Promise<Status> {
    return this.request('GET', 'api/status')
  }

  online(limit: number, cursor?: string): Promise<OnlinePage> {
    return this.request('GET', 'api/online', { query: { limit, cursor } })
  }

  saveBoard(board: string, settings: Settings): Promise<BoardDefinition> {
    return this.request('PUT', boardPath(board), { body: settings })
  }

  deleteBoard(board: string): Promise<void> {
    return this.request('DELETE', boardPath(board))
  }

  endSeason(board: string): Promise<BoardDefinition> {
    return this.request('POST', `${boardPath(board)}/reset`)
  }

  findRows({ board, season }: BoardSeason, filter: RowFilter, limit: number): Promise<{ matched: number; ranks: Row[] }> {
    return this.request('GET', `${boardPath(board)}/players`, { query: { ...filter, season, limit } })
  }

  deleteRows({ board, season }: BoardSeason, filter: RowFilter): Promise<{ removed: number }> {
    return this.request('DELETE', `${boardPath(board)}/players`, { query: { ...filter, season } })
  }

  deleteRow({ board, season }: BoardSeason, playerId: string): Promise<void> {
    return this.request('DELETE', `${boardPath(board)}/players/${encodeURIComponent(playerId)}`, { query: { season } })
  }

  async csv({ board, season }: BoardSeason): Promise<Blob> {
    return (await this.fetch('GET', `${boardPath(board)}/csv`, { query: { season } })).blob()
  }

  player(playerId: string): Promise<PlayerReport> {
    return this.request('GET', `api/players/${encodeURIComponent(playerId)}`)
  }

  erase(playerId: string): Promise<void> {
    return this.request('DELETE', `api/players/${encodeURIComponent(playerId)}`)
  }

  async bans(): Promise<Ban[]> {
    return (await this.request<{ bans: Ban[] }>('GET', 'api/bans')).bans
  }

  ban(playerId: string): Promise<void> {
    return this.request('PUT', `api/bans/${encodeURIComponent(playerId)}`)
  }

  unban(playerId: string): Promise<void> {
    return this.request('DELETE', `api/bans/${encodeURIComponent(playerId)}`)
  }
}
