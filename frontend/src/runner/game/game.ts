import { type Course, scoreOf, stageAt } from './course'
import { distanceAt, type Feat, Hero, STEP_MS } from './hero'
import { buildTrack, type Pickup, type Track, within } from './track'
import { worldOf } from './worlds'

export const MOST_HEARTS = 3
const SAFE_AFTER_HIT_MS = 1500
const REACH = 32
/** A longer frame is a stall: the game waits it out instead of running on unseen. */
const LONGEST_FRAME_MS = 100

export type GameEvent = { type: Feat | 'hit' | 'stage' | 'finish' } | { type: 'collect'; pickup: Pickup }

/** One run, advanced in fixed steps so that it plays the same at any frame rate. It never gets ahead of real time. */
export class Game {
  readonly hero = new Hero()
  readonly track: Track
  readonly collected: Pickup[] = []
  readonly uncollected: Set<Pickup>
  elapsedMs = 0
  hearts = MOST_HEARTS
  /** Time that has passed but does not yet fill a step. */
  spareMs = 0
  private safeUntilMs = 0

  constructor(readonly course: Course, seed: number) {
    this.track = buildTrack(course, seed)
    this.uncollected = new Set(this.track.pickups)
  }

  get stage(): number {
    return stageAt(this.course, this.elapsedMs)
  }

  get score(): number {
    return scoreOf(this.course, this.elapsedMs, this.collected)
  }

  get recovering(): boolean {
    return this.elapsedMs < this.safeUntilMs
  }

  get over(): boolean {
    return this.hearts === 0 || this.elapsedMs === this.course.maxMs
  }

  get claim() {
    return { elapsedMs: this.elapsedMs, items: this.collected.map((item) => item.id), score: this.score }
  }

  advance(frameMs: number): GameEvent[] {
    const events: GameEvent[] = []
    this.spareMs += Math.min(frameMs, LONGEST_FRAME_MS)
    for (; this.spareMs >= STEP_MS && !this.over; this.spareMs -= STEP_MS) this.step(events)
    if (this.over) this.spareMs = 0
    return events
  }

  private step(events: GameEvent[]): void {
    const { hero, stage } = this
    this.elapsedMs = Math.min(this.elapsedMs + STEP_MS, this.course.maxMs)
    if (this.stage !== stage) events.push({ type: 'stage' })
    if (this.over) events.push({ type: 'finish' })

    const obstacles = within(this.track.obstacles, hero.x, hero.x)
    const feat = hero.step(distanceAt(this.elapsedMs), worldOf(this.stage).floatiness, obstacles)
    if (feat) events.push({ type: feat })
    this.collect(events)
    if (!this.recovering && obstacles.some((obstacle) => hero.isHurtBy(obstacle))) {
      this.hearts--
      this.safeUntilMs = this.elapsedMs + SAFE_AFTER_HIT_MS
      events.push({ type: 'hit' })
    }
  }

  private collect(events: GameEvent[]): void {
    for (const pickup of this.uncollected) {
      if (pickup.atMs > this.elapsedMs) return
      if (Math.hypot(pickup.x - this.hero.x, pickup.y - this.hero.middle) > REACH) continue
      this.uncollected.delete(pickup)
      this.collected.push(pickup)
      if (pickup.kind === 'heart') this.hearts = Math.min(this.hearts + 1, MOST_HEARTS)
      events.push({ type: 'collect', pickup })
    }
  }
}
