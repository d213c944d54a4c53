import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import rules from '../../../../internal/runner/rules.json'
import type { Course } from './course'
import { Game, MOST_HEARTS } from './game'
import { STEP_MS } from './hero'
import { noise } from './noise'
import { worlds } from './worlds'

function courseWith(itemsMs: number[], { stages, maxMs } = rules, kind = 'spark'): Course {
  const items = itemsMs.toSorted((a, b) => a - b).map((atMs, i) => ({ id: i + 1, atMs, score: i % 4 ? 20 : 75, kind }))
  return { stages, items, maxMs }
}

const everySecond = Array.from({ length: rules.maxMs / 1000 }, (_, i) => i * 1000 + Math.floor(noise(i) * 1000))

/** Plays with the player's own two buttons, each pressed errorMs off the right moment, and returns the times of its hits. */
function play(game: Game, errorMs: (move: number) => number = () => 0): number[] {
  const moves = game.track.moves.map(({ move, atMs }, i) => ({ move, atMs: atMs + errorMs(i) }))
  const hits = []
  while (!game.over) {
    if (moves[0]?.atMs <= game.elapsedMs) game.hero.press(moves.shift().move)
    if (game.advance(STEP_MS).some(({ type }) => type === 'hit')) hits.push(game.elapsedMs)
  }
  return hits
}

describe('is fair', { timeout: 60_000 }, () => {
  test.each([1, 2000, 30_000])('a bot collects every item of the longest run, unhurt (seed %i)', (seed) => {
    const game = new Game(courseWith(everySecond), seed)
    expect(play(game)).toEqual([])
    expect(game.claim).toMatchObject({ elapsedMs: rules.maxMs, items: game.course.items.map(({ id }) => id) })
  })

  test.each([
    ['early', () => -80],
    ['late', () => 80],
    ['early, then late', (move) => (move % 2 ? 80 : -80)],
    ['late, then early', (move) => (move % 2 ? -80 : 80)],
  ])('a bot whose presses are all 80 ms %s is never hurt', (_, errorMs) => {
    expect(play(new Game(courseWith([]), 7), errorMs)).toEqual([])
  })

  test('under any rules, every item can be collected unhurt', () => {
    const courses = fc.integer({ min: 2, max: 60_000 }).chain((maxMs) => {
      const times = (min, maxLength) => fc.array(fc.integer({ min, max: maxMs - 1 }), { maxLength, size: 'max' })
      return fc.tuple(times(1, 8), times(0, 100)).map(([changesMs, itemsMs]) => {
        const stages = [...new Set([0, ...changesMs])].sort((a, b) => a - b).map((fromMs) => ({ fromMs, perSecond: 1 }))
        return courseWith(itemsMs, { stages, maxMs })
      })
    })
    fc.assert(
      fc.property(courses, fc.nat(), (course, seed) => {
        const game = new Game(course, seed)
        expect(play(game)).toEqual([])
        expect(game.collected).toHaveLength(course.items.length)
      }),
      { seed: 5, numRuns: 60 },
    )
  })

  test('the built-in rules visit every world, and each has obstacles', () => {
    const { obstacles } = new Game(courseWith([]), 1).track
    expect(new Set(obstacles.map(({ stage }) => stage)).size).toBe(worlds.length)
  })
})

test('a player who does nothing loses a heart to each obstacle, and the run ends', () => {
  const game = new Game(courseWith([]), 1)
  game.track.moves.length = 0
  expect(play(game)).toHaveLength(MOST_HEARTS)
  expect(game.elapsedMs).toBeLessThan(10_000)
})

test('a heart is won back, but never a spare one', () => {
  const game = new Game(courseWith([500, 3000], rules, 'heart'), 1)
  game.track.moves.length = 0
  expect(play(game)).toHaveLength(MOST_HEARTS + 1)
  expect(game.collected).toHaveLength(2)
})

test('a run is the same at 30, 60 and 144 frames a second, and never ahead of the clock', () => {
  const claims = [30, 60, 144].map((rate) => {
    const game = new Game(courseWith(everySecond), 1)
    for (let frame = 1; !game.over; frame++) {
      game.advance(1000 / rate)
      expect(game.elapsedMs).toBeLessThanOrEqual(Math.ceil((frame * 1000) / rate))
      for (const item of game.collected) expect(item.atMs).toBeLessThanOrEqual(game.elapsedMs)
    }
    return game.claim
  })
  expect(claims[0].items).not.toEqual([])
  expect(claims).toEqual([claims[0], claims[0], claims[0]])
})

test('a stalled page does not run on unseen', () => {
  const game = new Game(courseWith([]), 1)
  game.advance(60_000)
  expect(game.elapsedMs).toBe(100)
})

test('holding slide keeps the hero low until it is let go', () => {
  const game = new Game(courseWith([]), 1)
  game.hero.press('slide')
  game.hero.holdingSlide = true
  while (game.elapsedMs < 1500) game.advance(STEP_MS)
  expect(game.hero.sliding).toBe(true)
  game.hero.holdingSlide = false
  game.advance(STEP_MS)
  expect(game.hero.sliding).toBe(false)
})
