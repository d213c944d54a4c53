import type { Status } from '../api'

export const WINDOW_MS = 5 * 60_000

export type Totals = Pick<Status, 'at' | 'online' | 'clicks' | 'removals'>

/** One moment on the charts. A value that is not known is left out, and draws as a gap. */
export interface Sample {
  at: number
  online?: number
  clickRate?: number
  removalDelay?: number
}

/** Adds what happened between two readings, and drops what has left the window. There is no `previous` after an outage. */
export function withSample(samples: Sample[], previous: Totals | undefined, current: Totals): Sample[] {
  const at = Date.parse(current.at)
  const kept = samples.filter((sample) => sample.at >= at - WINDOW_MS && sample.at < at)
  if (!previous) return [...kept, { at }, { at, online: current.online }]

  const grown = (total: (totals: Totals) => number) => total(current) - total(previous)
  const seconds = grown((totals) => Date.parse(totals.at)) / 1000
  const removed = grown(({ removals }) => removals.notification + removals.sweep)
  const clickRate = ratio(grown(({ clicks }) => clicks), seconds)
  const removalDelay = ratio(grown(({ removals }) => removals.delayMs), removed)
  return [...kept, { at, online: current.online, clickRate, removalDelay }]
}

/** Totals fall when Redis is restored or fails over, which says nothing about the rate. */
function ratio(amount: number, per: number): number | undefined {
  return amount >= 0 && per > 0 ? amount / per : undefined
}

/** The top of an axis: the first of 2, 4, 10, 20, 40, 100… that holds the value, so that its half is whole too. */
export function axisTop(highest: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(1, highest)))
  return magnitude * ([2, 4].find((step) => step * magnitude >= highest) ?? 10)
}
