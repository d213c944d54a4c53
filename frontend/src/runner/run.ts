import { reactive, shallowRef } from 'vue'
import type { PulseboardError, RunResult } from '../sdk'
import { client, problem } from '../ui/game'
import { Game, type GameEvent, MOST_HEARTS } from './game/game'

/** After a pause, time to see where things stand before they move again. */
const RESUME_AFTER_MS = 700
/** Keeps the presses meant for the last obstacle from starting another run. */
const RESULT_AFTER_MS = 900

export const phase = shallowRef<'ready' | 'starting' | 'playing' | 'paused' | 'checking' | 'over'>('ready')
/** Before the first run, an empty course gives the page something to show. */
export const game = shallowRef(new Game({ stages: [{ fromMs: 0, perSecond: 0 }], items: [], maxMs: 10_000 }, 0))
export const progress = reactive({ score: 0, hearts: MOST_HEARTS, stage: 0 })
export const result = shallowRef<RunResult>()
export const failure = shallowRef<PulseboardError>()

let runId = ''
let frozenMs = 0

export async function start(): Promise<void> {
  if (phase.value === 'starting') return
  phase.value = 'starting'
  result.value = failure.value = undefined
  try {
    const { run, ...course } = await client.startRun()
    runId = run
    game.value = new Game(course, Math.floor(Math.random() * 2 ** 31))
    frozenMs = 0
    phase.value = 'playing'
  } catch (error) {
    fail(error)
    phase.value = 'ready'
  }
}

export function pause(): void {
  if (phase.value !== 'playing') return
  game.value.hero.holdingSlide = false
  phase.value = 'paused'
}

export function resume(): void {
  frozenMs = RESUME_AFTER_MS
  phase.value = 'playing'
}

export function advance(frameMs: number): GameEvent[] {
  frozenMs -= frameMs
  if (phase.value !== 'playing' || frozenMs > 0) return []
  const events = game.value.advance(frameMs)
  const { score, hearts, stage, over } = game.value
  Object.assign(progress, { score, hearts, stage })
  if (over) void submit()
  return events
}

/** Safe to repeat: the server answers the same claim with the same result. */
export async function submit(): Promise<void> {
  phase.value = 'checking'
  failure.value = undefined
  const verdict = client.endRun({ run: runId, ...game.value.claim }).then((accepted) => (result.value = accepted), fail)
  await Promise.all([verdict, new Promise((resolve) => setTimeout(resolve, RESULT_AFTER_MS))])
  phase.value = 'over'
}

function fail(error: unknown): void {
  failure.value = error as PulseboardError
  // The page's own notice is the one that offers a reload.
  if (failure.value.code === 'version_mismatch') problem.value = failure.value
}
