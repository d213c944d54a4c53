import type { Row } from './types.js'

/** A row of the previous update, that row with a new score, or a row in full. */
export type Change =
  | number
  | [previous: number, score: number, ageMs: number]
  | [playerId: string, nickname: string, score: number, ageMs: number, metadata?: unknown]

export type RankUpdate = { board: string; at: string; total: number } & ({ ranks: Row[] } | { changes: Change[] })

/** Rebuilds the rows that a whole update made at `at` would have held. */
export function applyChanges(previous: Row[], changes: Change[], at: string): Row[] {
  const now = Date.parse(at)
  const scored = (score: number, ageMs: number) => ({ score, ClickTime: new Date(now - ageMs).toISOString() })

  const expand = (change: Change) => {
    if (typeof change === 'number') return previous[change]!
    if (change.length === 3) return { ...previous[change[0]]!, ...scored(change[1], change[2]) }
    const [playerId, nickname, score, ageMs, metadata] = change
    return { playerId, nickname, ...scored(score, ageMs), ...(metadata !== undefined && { metadata }) }
  }

  return changes.map(expand).map((row, index) => ({
    ...row,
    rank: index + 1,
    ClickInterval: Math.floor(Math.max(0, now - Date.parse(row.ClickTime)) / 1000),
  }))
}
