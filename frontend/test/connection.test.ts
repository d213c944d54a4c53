import { describe, expect, test, vi } from 'vitest'
import { connect } from '../src/sdk'
import { fire, joinedClient, newClient, nextAttempt, pass, socket, sockets } from './browser'

async function delaysWhenClosedAtOnce(count: number): Promise<number[]> {
  const delays = []
  while (delays.length < count) {
    await socket().open()
    await socket().hangUp()
    delays.push(await nextAttempt())
  }
  return delays
}

test('the socket keeps the path prefix and asks for changes', () => {
  newClient()
  expect(socket().url).toBe('wss://game.example/scores/ws?updates=changes')
})

test('connect gives one client for a server, and a new one after close', () => {
  const client = connect({ url: 'https://game.example/scores' })
  expect(connect({ url: 'https://game.example/scores/' })).toBe(client)
  expect(connect({ url: 'https://game.example/other' })).not.toBe(client)
  client.close()
  expect(connect({ url: 'https://game.example/scores' })).not.toBe(client)
})

test('now() follows the server’s clock', async () => {
  const client = newClient()
  await socket().open()
  await socket().push({ type: 'Time', at: '2031-05-05T10:00:00.000Z' })
  await pass(1_500)
  expect(new Date(client.now()).toISOString()).toBe('2031-05-05T10:00:01.500Z')
})

describe('reconnecting', () => {
  test.each([
    [0, [250, 500, 1_000, 2_000, 4_000, 7_500, 7_500]],
    [1, [500, 1_000, 2_000, 4_000, 8_000, 15_000, 15_000]],
  ])('delays grow when the server accepts and closes at once (random: %d)', async (random, expected) => {
    vi.spyOn(Math, 'random').mockReturnValue(random)
    newClient()
    expect(await delaysWhenClosedAtOnce(7)).toEqual(expected)
  })

  test('1,000 clients cut off together come back spread out', async () => {
    vi.stubGlobal('addEventListener', () => {})
    for (let count = 0; count < 1_000; count++) newClient()
    for (const each of [...sockets]) each.onclose!({ code: 1001 })
    await pass(375)
    expect(sockets.length - 1_000).toBeGreaterThan(300)
    expect(sockets.length - 1_000).toBeLessThan(700)
  })

  test('delays start again after a socket that lasted', async () => {
    newClient()
    await delaysWhenClosedAtOnce(6)
    await socket().open()
    await pass(11_000)
    await socket().hangUp()
    expect(await nextAttempt()).toBeLessThanOrEqual(500)
  })

  test('a close for flooding waits longest', async () => {
    newClient()
    await socket().open()
    await pass(11_000)
    await socket().hangUp(1008)
    expect(await nextAttempt()).toBeGreaterThanOrEqual(7_500)
  })

  test('the network’s return cuts the wait short', async () => {
    newClient()
    await socket().hangUp()
    fire('online')
    expect(sockets).toHaveLength(2)
    await socket().open()
    await pass(5_000)
    expect(sockets).toHaveLength(2)
  })

  test.each([
    [4003, 'banned'],
    [4004, 'erased'],
  ])('close code %d stops it for good', async (code, status) => {
    const client = await joinedClient('ttl')
    await socket().hangUp(code)
    fire('online')
    expect(client.status).toBe(status)
    expect(sockets).toHaveLength(1)
    expect(vi.getTimerCount()).toBe(0)
  })

  test('close rejects what is waiting, and everything after', async () => {
    const client = newClient()
    const joining = client.join('mia')
    client.close()
    await expect(joining).rejects.toMatchObject({ name: 'PulseboardError', code: 'closed' })
    await expect(client.join('mia')).rejects.toMatchObject({ code: 'closed' })
    expect(socket().closed).toBe(true)
    expect(vi.getTimerCount()).toBe(0)
  })
})

describe('a dead socket', () => {
  test.each(['online', 'offline', 'pageshow', 'visibilitychange'])('is noticed after %s', async (event) => {
    const client = newClient()
    const dead = await socket().open()
    fire(event)
    await pass(8_000)
    expect(dead.closed).toBe(true)
    expect(client.status).toBe('reconnecting')
  })

  test('is noticed sooner while the player clicks', async () => {
    const client = await joinedClient()
    for (let second = 0; second < 12; second++) {
      client.click()
      await pass(1_000)
    }
    expect(sockets[0]!.closed).toBe(true)
  })

  test('is told from a quiet one by a probe', async () => {
    newClient()
    const quiet = await socket().open()
    await pass(27_000)
    expect(quiet.all('GetTime')).toHaveLength(2)
    await quiet.push({ type: 'Time', at: new Date().toISOString() })
    await pass(27_000)
    expect(quiet.closed).toBe(false)
    await pass(1_000)
    expect(quiet.closed).toBe(true)
  })

  test('includes one whose handshake never ends', async () => {
    newClient()
    expect(await nextAttempt()).toBeLessThanOrEqual(8_500)
    expect(sockets[0]!.closed).toBe(true)
  })
})
