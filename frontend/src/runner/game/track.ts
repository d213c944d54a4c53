import { type Course, stageAt } from './course'
import { distanceAt, Hero, type Move, type Obstacle, STEP_MS } from './hero'
import { cycle, noise } from './noise'
import type { Pattern } from './patterns'
import { worldOf } from './worlds'

/** Room to take in a new stage, and to land before its gravity applies. */
const CALM_AFTER_CHANGE_MS = 2200
const CALM_BEFORE_CHANGE_MS = 500
const LONGEST_WAIT_FOR_PRIZE_MS = 700
/** An item lies this far beyond its time, so that it cannot be touched before the server says it appears. */
const ITEM_LEAD_MS = 100

export type Pickup = Course['items'][number] & { x: number; y: number }

/** The server's schedule made into a place. */
export interface Track {
  obstacles: (Obstacle & { stage: number })[]
  pickups: Pickup[]
  /** One way through that touches no obstacle and every item. */
  moves: { move: Move; atMs: number }[]
}

export function buildTrack(course: Course, seed: number): Track {
  const track: Track = { obstacles: [], pickups: [], moves: [] }
  const leastScore = Math.min(...course.items.map((item) => item.score))
  const prizesMs = course.items.filter((item) => item.score > leastScore).map((item) => item.atMs + ITEM_LEAD_MS)

  course.stages.forEach(({ fromMs }, stage) => {
    const { patterns, floatiness } = worldOf(stage)
    const untilMs = (course.stages[stage + 1]?.fromMs ?? course.maxMs) - CALM_BEFORE_CHANGE_MS
    let freeMs = fromMs + CALM_AFTER_CHANGE_MS
    for (let count = 0, index = 0; freeMs < untilMs; count++) {
      const pattern = cycle(patterns, index)
      const peakMs = freeMs + pattern.peakMs * floatiness
      const prizeMs = prizesMs.find((ms) => ms >= peakMs && ms < peakMs + LONGEST_WAIT_FOR_PRIZE_MS) ?? peakMs
      const startMs = freeMs + prizeMs - peakMs
      const endMs = startMs + pattern.endMs * floatiness
      if (endMs <= untilMs) lay(track, pattern, stage, startMs)
      freeMs = endMs + restAt(endMs) * (1 + noise(seed++) / 2)
      index += count + 1 < patterns.length ? 1 : 1 + Math.floor(noise(seed++) * (patterns.length - 1))
    }
  })
  placeItems(track, course)
  return track
}

/** The breather between patterns, which shrinks as a run goes on. */
function restAt(ms: number): number {
  return 220 + 680 * Math.exp(-ms / 130_000)
}

function lay(track: Track, pattern: Pattern, stage: number, startMs: number): void {
  const timeOf = (ms: number) => startMs + ms * worldOf(stage).floatiness
  for (const { fromMs, toMs, ...shape } of pattern.obstacles) {
    track.obstacles.push({ ...shape, stage, left: distanceAt(timeOf(fromMs)), right: distanceAt(timeOf(toMs)) })
  }
  for (const { move, atMs } of pattern.moves) track.moves.push({ move, atMs: timeOf(atMs) })
}

/** Sends a hero down the track and leaves each item where it passes: whatever the schedule, all can be had. */
function placeItems(track: Track, course: Course): void {
  const hero = new Hero()
  let ms = 0
  let movesMade = 0
  for (const item of course.items) {
    const untilMs = Math.min(item.atMs + ITEM_LEAD_MS, course.maxMs)
    const obstacles = within(track.obstacles, hero.x, distanceAt(untilMs))
    while (ms < untilMs) {
      const next = track.moves[movesMade]
      if (next && next.atMs <= ms) {
        hero.press(next.move)
        movesMade++
      }
      ms += STEP_MS
      hero.step(distanceAt(ms), worldOf(stageAt(course, ms)).floatiness, obstacles)
    }
    track.pickups.push({ ...item, x: hero.x, y: hero.middle })
  }
}

/** The obstacles in a stretch of the track, or just outside it. */
export function within<T extends Obstacle>(obstacles: T[], left: number, right: number): T[] {
  const margin = 40
  return obstacles.filter((obstacle) => obstacle.right > left - margin && obstacle.left < right + margin)
}
