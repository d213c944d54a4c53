import type { Named } from '../api'
import { PAGE_SIZE } from '../parts/paging'
import { api } from '../session'

export interface Found {
  players: (Named & { boards: string[] })[]
  /** There are matches beyond these. */
  more: boolean
}

/** Looks for part of a nickname, or a whole id, in every board's current season. Whoever is online is on `live`. */
export async function findPlayers(text: string): Promise<Found> {
  const players = new Map<string, Found['players'][number]>()
  let more = false
  // One at a time, because each search walks a whole board in Redis.
  for (const { name: board, season } of await api.boards()) {
    const { matched, ranks } = await api.findRows({ board, season }, { nickname: text }, PAGE_SIZE)
    more ||= matched > PAGE_SIZE
    for (const { playerId, nickname } of ranks) players.set(playerId, { playerId, nickname, boards: [...(players.get(playerId)?.boards ?? []), board] })
  }
  return { players: [...players.values()], more }
}
