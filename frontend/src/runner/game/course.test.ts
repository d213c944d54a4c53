import { expect, test } from 'vitest'
import vectors from '../../../../internal/runner/testdata/scoring.json'
import { scoreOf } from './course'

// The server's tests read the same file.
test.each(vectors.flatMap(({ course, runs }) => runs.map((run) => ({ course, ...run }))))('scores $name', ({ course, elapsedMs, items, score }) => {
  expect(scoreOf(course, elapsedMs, course.items.filter((item) => items.includes(item.id)))).toBe(score)
})
