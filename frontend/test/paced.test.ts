import { expect, test } from 'vitest'
import { paced } from '../src/ui/paced'
import { pass } from './browser'

test('the first of a burst shows at once, the last is never lost, and none shows after cancel', async () => {
  const shown: number[] = []
  const { offer, cancel } = paced(({ count }: { count: number }) => shown.push(count), 100)
  for (const count of [1, 2, 3]) offer({ count })
  expect(shown).toEqual([1])
  await pass(200)
  for (const count of [4, 5]) offer({ count })
  cancel()
  await pass(200)
  expect(shown).toEqual([1, 3, 4])
})
