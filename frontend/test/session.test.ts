import { describe, expect, test, vi } from 'vitest'
import { fire, joinedClient, newClient, nextAttempt, pass, reconnect, socket } from './browser'

describe('a guest', () => {
  test('resumes with the newest token on each socket, and after a reload', async () => {
    await joinedClient()
    await reconnect()
    expect(socket().all('NewUser')).toMatchObject([{ nickname: 'mia', token: 'token-1', version: 1 }])
    await socket().welcome({ token: 'token-2' })

    const resuming = newClient().resume()
    await socket().open()
    await socket().welcome()
    expect(socket().all('NewUser')).toMatchObject([{ token: 'token-2' }])
    expect(await resuming).toMatchObject({ playerId: 'p1' })
  })

  test('who never joined resumes as nobody, and cannot score', async () => {
    const client = newClient()
    const errors = vi.fn()
    client.on('error', errors)
    await socket().open()
    expect(await client.resume()).toBeNull()
    client.click()
    await pass(0)
    expect(errors.mock.calls).toMatchObject([[{ code: 'not_joined' }]])
    expect(socket().all('UserClick')).toEqual([])
  })

  test('is kept in memory where storage is refused', async () => {
    vi.stubGlobal('localStorage', undefined)
    await joinedClient()
    await reconnect()
    expect(socket().all('NewUser')).toMatchObject([{ token: 'token-1' }])
  })

  test('outlasts the page clearing its storage, but not being forgotten by another tab', async () => {
    const client = await joinedClient()
    localStorage.clear()
    await reconnect()
    expect(socket().all('NewUser')).toMatchObject([{ nickname: 'mia', token: 'token-1' }])
    await socket().welcome()

    await joinedClient()
    await socket().hangUp(4004)
    expect(await client.resume()).toBeNull()
  })

  test('keeps their name and place when a rename is refused', async () => {
    const client = await joinedClient()
    const renaming = client.join('zed').catch((error) => error)
    await socket().refuse('NewUser', 'nickname_taken')
    expect(await renaming).toMatchObject({ code: 'nickname_taken' })
    expect(client.player?.nickname).toBe('mia')
  })

  test('who joins twice at once is one player', async () => {
    const client = newClient()
    void client.join('mia')
    void client.join('zed')
    await socket().open()
    await socket().welcome()
    expect(socket().all('NewUser')).toMatchObject([{ nickname: 'mia' }, { nickname: 'zed', token: 'token-1' }])
  })

  test('whose saved token is no longer valid joins afresh', async () => {
    await joinedClient()
    const joining = newClient().join('zed')
    await socket().open()
    await socket().refuse('NewUser', 'token_invalid')
    await socket().welcome({ playerId: 'p2' })
    expect(socket().all('NewUser')[1]).not.toHaveProperty('token')
    expect(await joining).toMatchObject({ playerId: 'p2' })
  })

  test('is forgotten once erased', async () => {
    const client = await joinedClient()
    await socket().hangUp(4004)
    expect(client.player).toBeNull()
    expect(await newClient().resume()).toBeNull()
  })

  test('is adopted by a tab that was waiting, once', async () => {
    const waiting = newClient()
    const waitingSocket = await socket().open()
    await waiting.resume()
    await joinedClient()
    fire('storage')
    await waitingSocket.welcome({ token: 'token-2' })
    fire('storage')
    await pass(0)
    expect(waiting.player?.playerId).toBe('p1')
    expect([waitingSocket, socket()].map((each) => each.all('NewUser').length)).toEqual([1, 1])
  })
})

describe('a token callback', () => {
  test('is asked on each socket, is retried when it fails, and leaves nothing in storage', async () => {
    const token = vi.fn().mockResolvedValueOnce('first').mockRejectedValueOnce(new Error('backend down')).mockResolvedValue('second')
    const client = newClient()
    void client.join(token)
    await socket().open()
    await socket().welcome()
    await reconnect()
    expect(client.status).toBe('reconnecting')
    await nextAttempt()
    await socket().open()
    expect(socket().all('NewUser')).toMatchObject([{ token: 'second' }])
    expect(await newClient().resume()).toBeNull()
  })

  test('whose token is refused on a rejoin ends the player', async () => {
    const client = newClient()
    const errors = vi.fn()
    client.on('error', errors)
    void client.join(() => 'signed')
    await socket().open()
    await socket().welcome()
    await reconnect()
    await socket().refuse('NewUser', 'token_invalid')
    expect(client.player).toBeNull()
    expect(errors.mock.calls).toMatchObject([[{ code: 'token_invalid' }]])
  })
})

describe('presence', () => {
  /** A hidden tab: the clock moves and messages arrive, but no timer fires. */
  async function pingWhileHidden(pings: number) {
    for (let ping = 0; ping < pings; ping++) {
      vi.setSystemTime(Date.now() + 5_000)
      await socket().push({ type: 'Ping' })
    }
  }

  test('lasts through ten hidden minutes by default', async () => {
    const client = await joinedClient()
    await pingWhileHidden(120)
    expect(socket().all('Heartbeat')).toHaveLength(120)
    expect(socket().all('UserInactive')).toEqual([])
    expect(client.idle).toBe(false)
  })

  test('ends after idleAfterMs without input, and the next click rejoins', async () => {
    const client = await joinedClient(3_000)
    await pass(2_000)
    fire('keydown')
    await pass(2_999)
    expect(client.idle).toBe(false)
    await pass(1)
    expect(client.idle).toBe(true)
    expect(socket().all('UserInactive')).toHaveLength(1)

    client.click()
    await socket().welcome()
    expect(socket().sent.slice(-2)).toMatchObject([{ type: 'NewUser' }, { type: 'UserClick' }])
    expect(client.idle).toBe(false)
  })

  test('ends on time in a hidden tab too', async () => {
    await joinedClient('ttl')
    await pingWhileHidden(5)
    expect(socket().all('Heartbeat')).toHaveLength(3)
    expect(socket().all('UserInactive')).toHaveLength(1)
  })

  test.each([0, 2])('is not renewed by a rejoin that was under way on leaving, with %i clicks held', async (clicks) => {
    const client = await joinedClient()
    await reconnect()
    for (let click = 0; click < clicks; click++) client.click()
    client.leave()
    await socket().welcome()
    await socket().push({ type: 'Ping' })
    expect(client.idle).toBe(true)
    expect(socket().all('UserClick')).toHaveLength(clicks)
    expect(socket().sent.at(-1)).toEqual({ type: 'UserInactive' })
  })

  test('is renewed by a click that follows leaving during a rejoin', async () => {
    const client = await joinedClient()
    await reconnect()
    client.leave()
    client.click()
    await socket().welcome()
    expect(client.idle).toBe(false)
    expect(socket().all('UserInactive')).toEqual([])
  })

  test('is not renewed by a reconnect after leaving', async () => {
    const client = await joinedClient()
    client.leave()
    await reconnect()
    expect(socket().all('NewUser')).toEqual([])
  })
})

describe('while disconnected', () => {
  test('up to 50 clicks are held, and sent once after the rejoin', async () => {
    const client = await joinedClient()
    await socket().hangUp()
    const accepted = Array.from({ length: 60 }, () => client.click())
    expect(accepted.filter(Boolean)).toHaveLength(50)
    await nextAttempt()
    await socket().open()
    await socket().welcome()
    expect(socket().all('NewUser')).toHaveLength(1)
    expect(socket().all('UserClick')).toHaveLength(50)
    await reconnect()
    await socket().welcome()
    expect(socket().all('UserClick')).toEqual([])
  })

  test('a click on a socket that is closing is held for the next', async () => {
    const client = await joinedClient()
    socket().startClosing()
    expect(client.click()).toBe(true)
    await pass(0)
    await reconnect()
    await socket().welcome()
    expect(socket().all('UserClick')).toHaveLength(1)
  })

  test('a rename that is then refused still rejoins, and sends the held clicks', async () => {
    const client = await joinedClient()
    await socket().hangUp()
    const renaming = client.join('zed').catch((error) => error)
    client.click()
    await nextAttempt()
    await socket().open()
    await socket().refuse('NewUser', 'nickname_taken')
    expect(socket().all('NewUser')).toMatchObject([{ nickname: 'zed' }, { nickname: 'mia' }])
    await socket().welcome()
    expect(await renaming).toMatchObject({ code: 'nickname_taken' })
    expect(socket().all('UserClick')).toHaveLength(1)
  })

  test('a held click does not hide that the rejoin must be tried again', async () => {
    const client = await joinedClient()
    await socket().hangUp()
    client.click()
    await nextAttempt()
    await socket().open()
    await socket().refuse('NewUser', 'unavailable')
    await nextAttempt()
    await socket().open()
    await socket().welcome()
    expect(socket().all('UserClick')).toHaveLength(1)
  })

  test('the end of a run whose reply was lost is sent again', async () => {
    const client = await joinedClient()
    const claim = { run: 'r1', elapsedMs: 900, items: [2], score: 19 }
    const ending = client.endRun(claim)
    await pass(0)
    await reconnect()
    await socket().welcome()
    await socket().answer('GameEnd', { type: 'GameResult', score: 19 })
    expect(socket().all('GameEnd')).toMatchObject([claim])
    expect(await ending).toMatchObject({ score: 19 })
  })
})

describe('submit', () => {
  test('repeats its Idempotency-Key when a reply is lost, and makes a new one for the next score', async () => {
    const fetch = vi.fn<typeof globalThis.fetch>(async () => Response.json({ rank: 1 })).mockRejectedValueOnce(new TypeError('Failed to fetch'))
    vi.stubGlobal('fetch', fetch)
    const client = await joinedClient()
    const submitting = client.submit('laps', 7)
    await pass(500)
    expect(await submitting).toEqual({ rank: 1 })
    await client.submit('laps', 7)
    const [lost, repeated, next] = fetch.mock.calls.map(([, init]) => new Headers(init!.headers).get('Idempotency-Key'))
    expect(repeated).toBe(lost)
    expect(next).not.toBe(lost)
  })

  test('does not repeat a refusal', async () => {
    const fetch = vi.fn(async () => Response.json({ code: 'score_out_of_range', message: 'above 10' }, { status: 422 }))
    vi.stubGlobal('fetch', fetch)
    const client = await joinedClient()
    await expect(client.submit('laps', 11)).rejects.toMatchObject({ code: 'score_out_of_range', message: 'above 10' })
    expect(fetch).toHaveBeenCalledOnce()
  })
})
