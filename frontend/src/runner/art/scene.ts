import type { Game } from '../game/game'
import { distanceAt } from '../game/hero'
import { within } from '../game/track'
import { Brush, PAPER } from './brush'
import type { Effects } from './effects'
import { lookOf, paintScenery } from './looks'
import { paintObstacle } from './obstacles'
import { paintCue, paintHero, paintPickup } from './sprites'

/** Every screen shows at least this much of the world, so a phone gives as much warning as a desktop. */
const LEAST_WIDTH = 600
const LEAST_HEIGHT = 330
const GROUND_DEPTH = 46
const HERO_X = 84
const MOVES_TAUGHT = 6

export interface Preferences {
  dark: boolean
  reducedMotion: boolean
}

/** Draws one frame, as sharp as the canvas has pixels. */
export function paintScene(canvas: CanvasRenderingContext2D, game: Game, effects: Effects, { dark, reducedMotion }: Preferences): void {
  const { width, height } = canvas.canvas
  const scale = Math.min(width / LEAST_WIDTH, height / LEAST_HEIGHT)
  // Looking ahead by the unspent part of a step keeps motion even on screens whose rate does not divide it.
  const nowMs = game.elapsedMs + game.spareMs
  const left = distanceAt(nowMs) - HERO_X
  const brush = new Brush(canvas, {
    width: width / scale,
    above: height / scale - GROUND_DEPTH,
    below: GROUND_DEPTH,
    left,
    drift: reducedMotion ? 0 : left,
    clockMs: reducedMotion ? 0 : nowMs,
  })
  canvas.setTransform(scale, 0, 0, scale, reducedMotion ? 0 : effects.shake * scale, brush.view.above * scale)

  paintStages(brush, game, dark)
  paintTrack(brush, game, dark)
  const { hero } = game
  brush.at(HERO_X, -Math.max(0, hero.y + hero.rise * game.spareMs), () => {
    if (game.recovering && !game.over) canvas.globalAlpha = 0.55
    paintHero(brush, hero, game.recovering)
  })
  if (!reducedMotion) effects.paint(brush, HERO_X)
}

/** The next stage comes into view behind a curtain of light, and begins as the hero passes through. */
function paintStages(brush: Brush, { course }: Game, dark: boolean): void {
  const { width, above, below, left } = brush.view
  const paintCurtain = (x: number) => {
    for (const half of [16, 8, 2]) brush.box(half > 2 ? `${PAPER}33` : PAPER, x - half, -above, 2 * half, above + below)
  }
  course.stages.forEach(({ fromMs }, stage) => {
    const from = stage > 0 ? distanceAt(fromMs) - left : -Infinity
    const until = distanceAt(course.stages[stage + 1]?.fromMs ?? Infinity) - left
    if (until < 0 || from > width) return
    brush.at(0, 0, () => {
      brush.box('transparent', Math.max(from, 0), -above, width, above + below).canvas.clip()
      paintScenery(brush, lookOf(stage, dark))
    })
    if (from > 0) paintCurtain(from)
  })
  paintCurtain(distanceAt(course.maxMs) - left)
}

function paintTrack(brush: Brush, { track, uncollected }: Game, dark: boolean): void {
  const { left, width, below } = brush.view
  for (const obstacle of within(track.obstacles, left, left + width)) paintObstacle(brush, obstacle, lookOf(obstacle.stage, dark))
  for (const { move, atMs } of track.moves.slice(0, MOVES_TAUGHT)) brush.at(distanceAt(atMs) - left, below / 2 + 2, () => paintCue(brush, move))
  for (const pickup of uncollected) {
    if (pickup.x > left - 30 && pickup.x < left + width + 30) paintPickup(brush, pickup)
  }
}
