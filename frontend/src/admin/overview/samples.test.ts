import { expect, test } from 'vitest'
import { axisTop, WINDOW_MS, withSample, type Totals } from './samples'

function totals(ms: number, clicks: number, [notification, sweep, delayMs] = [0, 0, 0]): Totals {
  return { at: new Date(ms).toISOString(), online: 7, clicks, removals: { notification, sweep, delayMs } }
}

test('rates are the differences between totals', () => {
  expect(withSample([], totals(1000, 100, [5, 1, 600]), totals(3000, 150, [8, 2, 720]))).toEqual([{ at: 3000, online: 7, clickRate: 25, removalDelay: 30 }])
})

test('no removals give no delay, while no clicks give a rate of 0', () => {
  expect(withSample([], totals(1000, 100), totals(3000, 100))).toEqual([{ at: 3000, online: 7, clickRate: 0 }])
})

test('totals that fall give no rate', () => {
  expect(withSample([], totals(1000, 100, [5, 1, 600]), totals(3000, 4, [1, 0, 20]))).toEqual([{ at: 3000, online: 7 }])
})

test('an outage leaves a gap', () => {
  expect(withSample([{ at: 1000, online: 3 }], undefined, totals(9000, 500))).toEqual([{ at: 1000, online: 3 }, { at: 9000 }, { at: 9000, online: 7 }])
})

test('samples leave the window, and those from a clock that was ahead go too', () => {
  const now = WINDOW_MS + 1000
  const samples = withSample([{ at: 999 }, { at: 1000 }, { at: now + 1 }], totals(now + 1, 0), totals(now, 0))
  expect(samples).toEqual([{ at: 1000 }, { at: now, online: 7 }])
})

test.each([[0, 2], [0.4, 2], [2, 2], [3, 4], [5, 10], [21, 40], [630_000, 1_000_000]])('an axis for %d ends at %d', (highest, top) => {
  expect(axisTop(highest)).toBe(top)
})
