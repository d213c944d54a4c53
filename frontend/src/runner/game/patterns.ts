import type { Move, ObstacleKind } from './hero'

/** A few obstacles and one way through them. It is laid out in time, so it is as fair at any speed. */
export interface Pattern {
  obstacles: { kind: ObstacleKind; fromMs: number; toMs: number; bottom: number; top: number }[]
  moves: { move: Move; atMs: number }[]
  /** The most daring moment of that way: the place for a prize. */
  peakMs: number
  /** When the hero is running on the ground again. */
  endMs: number
}

const OUT_OF_REACH = 1000

const standing = (kind: ObstacleKind, fromMs: number, toMs: number, top: number) => ({ kind, fromMs, toMs, bottom: -1, top })
const hanging = (kind: ObstacleKind, fromMs: number, toMs: number, bottom: number, top = OUT_OF_REACH) => ({ kind, fromMs, toMs, bottom, top })
const jumps = (...times: number[]) => times.map((atMs) => ({ move: 'jump' as const, atMs }))

const jumpOver = (...obstacles: Pattern['obstacles']): Pattern => ({ obstacles, moves: jumps(0), peakMs: 320, endMs: 650 })
const slideUnder = (...obstacles: Pattern['obstacles']): Pattern => ({ obstacles, moves: [{ move: 'slide', atMs: 0 }], peakMs: 250, endMs: 500 })

/** One pattern straight after another. */
export function chain(first: Pattern, ...rest: Pattern[]): Pattern {
  return rest.reduce((head, tail) => {
    const offset = head.endMs + 160
    return {
      obstacles: [...head.obstacles, ...tail.obstacles.map((it) => ({ ...it, fromMs: it.fromMs + offset, toMs: it.toMs + offset }))],
      moves: [...head.moves, ...tail.moves.map((it) => ({ ...it, atMs: it.atMs + offset }))],
      peakMs: head.peakMs,
      endMs: tail.endMs + offset,
    }
  }, first)
}

export const spike = jumpOver(standing('spikes', 270, 370, 28))
export const spikeRow = jumpOver(standing('spikes', 210, 430, 28))
export const pit = jumpOver(standing('pit', 180, 460, 2))
export const meteor = jumpOver(standing('meteor', 270, 370, 40))
export const geyser = jumpOver(standing('geyser', 285, 355, 68))
/** Punishes a second jump. */
export const needle = jumpOver(standing('spikes', 270, 370, 28), hanging('beam', 260, 560, 165))

export const flyer = slideUnder(hanging('flyer', 200, 300, 25, 52))
export const beam = slideUnder(hanging('beam', 175, 325, 25))
export const flock = slideUnder(hanging('flyer', 190, 280, 25, 52), hanging('flyer', 230, 320, 80, 107), hanging('flyer', 170, 260, 135, 162))

export const tower: Pattern = { obstacles: [standing('tower', 555, 645, 135)], moves: jumps(0, 280), peakMs: 600, endMs: 1060 }
export const chasm: Pattern = { obstacles: [standing('pit', 240, 940, 2)], moves: jumps(0, 430), peakMs: 750, endMs: 1200 }

export const springboard: Pattern = {
  obstacles: [standing('spring', 30, 130, 12), standing('spikes', 300, 680, 28)],
  moves: [],
  peakMs: 470,
  endMs: 950,
}

export const ledge: Pattern = { obstacles: [standing('block', 320, 850, 52)], moves: jumps(0), peakMs: 320, endMs: 1120 }

export const stairs: Pattern = {
  obstacles: [standing('block', 320, 1080, 50), standing('block', 1080, 1560, 104)],
  moves: jumps(0, 760),
  peakMs: 1080,
  endMs: 1920,
}

export const rooftops: Pattern = {
  obstacles: [standing('block', 320, 900, 60), standing('spikes', 900, 1180, 28), standing('block', 1180, 1650, 60)],
  moves: jumps(0, 740),
  peakMs: 1060,
  endMs: 1940,
}

export const steppingStone: Pattern = {
  obstacles: [standing('pit', 180, 1230, 2), standing('block', 420, 920, 24)],
  moves: jumps(0, 770),
  peakMs: 1090,
  endMs: 1460,
}
