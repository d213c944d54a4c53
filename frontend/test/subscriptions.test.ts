import { expect, test, vi } from 'vitest'
import { newClient, pass, reconnect, socket } from './browser'

const at = '2027-01-02T13:00:10.000Z'
const mia = { rank: 1, playerId: 'p1', nickname: 'mia', score: 5, ClickTime: '2027-01-02T13:00:00.000Z', ClickInterval: 10 }
const zed = { ...mia, rank: 2, playerId: 'p2', nickname: 'zed' }
const whole = { type: 'RankUpdate', board: 'daily', at, total: 2, ranks: [mia, zed] }
const unchanged = { type: 'RankUpdate', board: 'daily', at, total: 3, changes: [0, 1] }

async function watching() {
  const client = newClient()
  const [onChange, onError] = [vi.fn(), vi.fn()]
  const stop = client.watch('daily', onChange, onError)
  await socket().open()
  return { client, onChange, onError, stop }
}

test('two watchers share a subscription, which ends with the last', async () => {
  const { client, stop } = await watching()
  await socket().answer('Subscribe', whole)
  const late = vi.fn()
  const stopLate = client.watch('daily', late)
  expect(late.mock.calls).toMatchObject([[{ ranks: [mia, zed] }]])
  stop()
  stop()
  expect(socket().all('Unsubscribe')).toEqual([])
  stopLate()
  expect(socket().all('Subscribe')).toHaveLength(1)
  expect(socket().all('Unsubscribe')).toMatchObject([{ board: 'daily' }])
})

test('the live board is turned off when nobody watches it', async () => {
  await watching()
  await socket().push({ ...whole, board: 'live' })
  expect(socket().all('Unsubscribe')).toMatchObject([{ board: 'live' }])
})

test('a new socket subscribes again, and carries no rows or standing over', async () => {
  const { client, onChange } = await watching()
  client.watchOnline(vi.fn())
  await socket().push({ type: 'Standing', board: 'daily', rank: 2, score: 5, previousRank: null })
  await socket().answer('Subscribe', whole)
  expect(onChange.mock.lastCall).toMatchObject([{ standing: { rank: 2 } }])

  await reconnect()
  expect(socket().sent.slice(1)).toMatchObject([{ type: 'Subscribe', board: 'daily' }, { type: 'SubscribeOnline' }])
  await socket().push(unchanged)
  expect(onChange).toHaveBeenCalledOnce()
  await socket().answer('Subscribe', whole)
  expect(onChange.mock.lastCall).toMatchObject([{ standing: null }])
})

test('another player on the same socket does not inherit the standing', async () => {
  const { client, onChange } = await watching()
  await socket().answer('Subscribe', whole)
  void client.join('mia')
  await socket().welcome()
  await socket().push({ type: 'Standing', board: 'daily', rank: 1, score: 5, previousRank: null })
  void client.join(() => 'signed')
  await socket().welcome({ playerId: 'p9' })
  expect(onChange.mock.calls.map(([board]) => board.standing?.rank)).toEqual([undefined, 1, undefined])
})

test('a watcher that edits its rows or throws harms no other', async () => {
  const { client, onChange } = await watching()
  onChange.mockImplementation((board) => {
    board.ranks.reverse()
    throw new Error('a fault in the game')
  })
  const other = vi.fn()
  client.watch('daily', other)
  await socket().answer('Subscribe', whole)
  await socket().push(unchanged)
  expect(other.mock.lastCall).toMatchObject([{ total: 3, ranks: [mia, zed] }])
  expect(reportError).toHaveBeenCalledTimes(2)
})

test('a subscription that the server could not serve is tried again', async () => {
  const { onChange } = await watching()
  await socket().refuse('Subscribe', 'unavailable')
  await pass(4_000)
  expect(socket().all('Subscribe')).toHaveLength(2)
  await socket().answer('Subscribe', whole)
  expect(onChange).toHaveBeenCalledOnce()
})

test('a private board is not reported as refused while a join is under way', async () => {
  const { client, onError } = await watching()
  void client.join(() => 'signed')
  await socket().refuse('Subscribe', 'unauthorized')
  await socket().welcome()
  expect(socket().all('Subscribe')).toHaveLength(2)
  expect(onError).not.toHaveBeenCalled()
})

test('a private board is reported as refused when that join fails', async () => {
  const { client, onError } = await watching()
  client.join(() => 'expired').catch(vi.fn())
  await socket().refuse('Subscribe', 'unauthorized')
  await socket().refuse('NewUser', 'token_invalid')
  expect(onError.mock.calls).toMatchObject([[{ code: 'unauthorized' }]])
})
