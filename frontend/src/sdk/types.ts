/** One player's place on a board. Times are RFC 3339 in UTC, from the server's clock. */
export interface Row {
  rank: number
  playerId: string
  nickname: string
  score: number
  /** When the player last scored, or joined if they never have. */
  ClickTime: string
  /** Whole seconds from `ClickTime` to the moment the row was sent. */
  ClickInterval: number
  metadata?: unknown
}

/** The player's own place, inside the top or not. `rank` is null once their row has gone. */
export interface Standing {
  board: string
  rank: number | null
  score: number
  previousRank: number | null
}

/** The top of a watched board. */
export interface Board {
  board: string
  at: string
  total: number
  ranks: Row[]
  /** Null until the server has told this player's place. */
  standing: Standing | null
}

export interface Player {
  playerId: string
  nickname: string
  loginTime: string
  /** Silence after which the server takes a player offline. */
  ttlMs: number
}

export interface Online {
  count: number
  /** The newest 100. Only joined players are told. */
  players?: Pick<Player, 'playerId' | 'nickname' | 'loginTime'>[]
}

export interface NewRecord {
  board: string
  playerId: string
  nickname: string
  score: number
}

export interface Best {
  board: string
  score: number
  top: Row | null
}

export interface Run {
  run: string
  maxMs: number
  stages: { fromMs: number; perSecond: number }[]
  items: { id: number; kind: string; atMs: number; score: number }[]
}

export interface RunClaim {
  run: string
  elapsedMs: number
  items: number[]
  score: number
}

export interface RunResult {
  score: number
  best: number
  rank: number
  record: boolean
}

export interface GameInfo {
  version: number
  guests: boolean
  private: boolean
  demo: boolean
  ttlMs: number
  top: number
}

export interface BoardDefinition {
  name: string
  operator: 'sum' | 'best' | 'last'
  order: 'desc' | 'asc'
  source: 'backend' | 'players' | 'clicks' | 'runs'
  live: boolean
  /** `daily`, `weekly`, `monthly`, a cron expression, or empty for none. */
  reset: string
  timezone: string
  keep: number
  min: number | null
  max: number | null
  season: number
}

export interface BoardPage {
  board: string
  season: number
  total: number
  ranks: Row[]
}

export interface Season {
  id: number
  startsAt: string
  endsAt: string | null
}

/** `closed`, `banned` and `erased` are final: the client does not reconnect. */
export type Status = 'connecting' | 'connected' | 'reconnecting' | 'closed' | 'banned' | 'erased'

/** Gives a token that the game's backend signed. */
export type TokenSource = () => string | Promise<string>
