import type { BoardPage } from '../src/sdk'
import { desktop, expect, expectAccessible, joinAs, phone, test } from './support/fixtures'
import { addCrowd, expectRows, pad, shownRows, tap } from './support/players'
import type { Server } from './support/server'

const firstPlayerId = async (server: Server) => (await server.admin<BoardPage>('GET', 'api/boards/live')).ranks[0]!.playerId

for (const [size, device] of Object.entries({ phone, desktop })) {
  test(`${size}: join, be overtaken, take the lead, rename and reload`, async ({ serve, visit }) => {
    const page = await visit((await serve('--ttl=5m')).url, device)
    await expect(page.getByText('Nobody is playing')).toBeVisible()
    await joinAs(page, 'mia')
    await tap(page, 2)
    await expectRows(page, 'mia 2')
    await expect(page.getByRole('listitem')).toContainText(/you.*\d:\d\d:\d\d.* · [1-9]s ago/)

    await addCrowd(page, [['zed', 4]])
    await expect(page.getByRole('status')).toHaveText(/zed. passed you!/)
    await tap(page, 3)
    await expect(page.getByRole('status')).toHaveText('You took the lead!')

    await page.getByRole('button', { name: 'Change name' }).click()
    await joinAs(page, '小明😀')
    await page.reload()
    await tap(page, 1)
    await expectRows(page, '小明😀 6', 'zed 4')
  })
}

test('a refused name says why, and another can be tried', async ({ serve, visit }) => {
  const page = await visit((await serve()).url, phone)
  await addCrowd(page, [['mia', 1]])
  const field = page.getByRole('textbox')
  for (const [nickname, reason] of [
    ['ＭＩＡ', /Someone online has that name/],
    ['\u200b', /1 to 24 visible characters/],
  ] as const) {
    await field.fill(nickname)
    await page.getByRole('button', { name: 'Play' }).tap()
    await expect(field).toHaveAccessibleDescription(reason)
  }
  await expectAccessible(page)
  await joinAs(page, 'amy')
  await expectRows(page, 'mia 1', 'amy 0')
})

test('after a TTL with no input it sends UserInactive and says so, and the next tap rejoins', async ({ serve, visit }) => {
  const server = await serve('--ttl=3s')
  const page = await visit('about:blank', phone)
  const sent: string[] = []
  page.on('websocket', (socket) => socket.on('framesent', ({ payload }) => sent.push(JSON.parse(String(payload)).type)))
  await page.goto(server.url)
  await joinAs(page, 'mia')
  await tap(page, 2)

  await expect(page.getByRole('status')).toContainText('You went quiet')
  await expect(page.getByText('0 online')).toBeVisible()
  await expect(pad(page)).toHaveText('Tap to rejoin')
  expect(sent).toContain('UserInactive')
  await tap(page, 1)
  await expectRows(page, 'mia 1')
})

test('two thumbs both count, and tapping neither zooms nor selects; scrolling and pinching still work', async ({ serve, visit }) => {
  const page = await visit((await serve('--ttl=5m')).url, { ...phone, viewport: { width: 320, height: 568 } })
  await addCrowd(page, Array.from({ length: 11 }, (_, index) => [`rival ${index}`, 30]))
  await joinAs(page, 'mia')
  const touch = await page.context().newCDPSession(page)
  const { y } = (await pad(page).boundingBox())!
  const [left, right] = [{ id: 1, x: 80, y: y + 40 }, { id: 2, x: 240, y: y + 40 }]
  for (let round = 0; round < 10; round++) {
    await touch.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [left] })
    await touch.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [left, right] })
    await touch.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] })
  }

  await expect.poll(async () => (await shownRows(page)).slice(9)).toEqual(['rival 9 30', 'mia 20'])
  const ownRow = page.getByRole('listitem').last()
  await expect(ownRow).toContainText('Rank 12')
  await expect(page.getByText(/^11 more to pass .rival 9/)).toBeVisible()
  // A trial click fails if the pad or anything else covers the row.
  await expect(ownRow).toBeInViewport({ ratio: 1 })
  await ownRow.click({ trial: true })
  expect(await page.evaluate(() => [visualViewport!.scale, String(getSelection())])).toEqual([1, ''])

  const drag = async (...fingers: ((step: number) => { x: number; y: number })[]) => {
    for (let step = 0; step <= 10; step++) {
      await touch.send('Input.dispatchTouchEvent', { type: step ? 'touchMove' : 'touchStart', touchPoints: fingers.map((at, id) => ({ id, ...at(step) })) })
    }
    await touch.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] })
  }
  await drag((step) => ({ x: 160, y: y + 60 - step * 12 }))
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(50)
  await drag((step) => ({ x: 140 - step * 10, y: 200 }), (step) => ({ x: 180 + step * 10, y: 200 }))
  await expect.poll(() => page.evaluate(() => visualViewport!.scale)).toBeGreaterThan(1.2)
})

test('the keyboard alone plays, a held key counts once, and Enter inside an IME does not submit', async ({ serve, visit }) => {
  const page = await visit((await serve()).url)
  await page.getByRole('textbox').focus()
  await page.keyboard.type('k')
  const ime = await page.context().newCDPSession(page)
  await ime.send('Input.imeSetComposition', { text: '한', selectionStart: 1, selectionEnd: 1 })
  await page.keyboard.press('Enter')
  await ime.send('Input.insertText', { text: '한글' })
  await page.keyboard.press('Enter')

  await expect(pad(page)).toBeFocused()
  await page.keyboard.press('Space')
  for (let repeat = 0; repeat < 5; repeat++) await page.keyboard.down('Enter')
  await page.keyboard.up('Enter')
  await page.keyboard.press('Shift+Tab')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('textbox')).toHaveValue('k한글')
  await page.keyboard.press('Escape')
  await expect(pad(page)).toBeFocused()
  await expectRows(page, 'k한글 2')
})

test('two tabs are one player, who outlasts a restart of the server', async ({ serve, visit }) => {
  const server = await serve('--ttl=5m')
  const first = await visit(server.url)
  const second = await first.context().newPage()
  await second.goto(server.url)
  await expect(second.getByRole('textbox')).toBeVisible()
  await joinAs(first, 'mia')
  await tap(first, 1)
  await tap(second, 1)
  await expectRows(first, 'mia 2')

  await first.close()
  await server.stop()
  await expect(second.getByText('Offline')).toBeVisible()
  await expectAccessible(second)
  await tap(second, 2)
  await server.start()
  await expectRows(second, 'mia 4')
})

test('the pad rests and says so when no more taps can be held', async ({ serve, visit }) => {
  const server = await serve('--ttl=5m')
  const page = await visit(server.url, phone)
  await joinAs(page, 'mia')
  await server.stop()
  await expect(page.getByText('Offline')).toBeVisible()
  await pad(page).evaluate((button: HTMLElement) => Array.from({ length: 50 }, () => button.click()))
  const newestBeat = await page.locator('.beat').last().elementHandle()
  await tap(page, 1)
  const notice = page.getByRole('status').filter({ hasText: 'More taps will not count' })
  await expect(notice).toBeVisible()
  await expect(page.locator('.resting')).toBeVisible()
  expect(await newestBeat!.evaluate((beat) => beat.matches(':last-of-type'))).toBe(true)

  await server.start()
  await expectRows(page, 'mia 50')
  await expect(notice).toBeHidden()
  await expect(page.locator('.resting')).toBeHidden()
})

test('it plays and reconnects where storage is refused', async ({ serve, visit }) => {
  const server = await serve('--ttl=5m')
  const page = await visit('about:blank')
  await page.addInitScript(() =>
    Object.defineProperty(window, 'localStorage', {
      get() {
        throw new DOMException('Access is denied', 'SecurityError')
      },
    }),
  )
  await page.goto(server.url)
  await page.getByRole('button', { name: 'Dark theme' }).click()
  await joinAs(page, 'mia')
  await tap(page, 1)
  await expectRows(page, 'mia 1')
  await server.stop()
  await server.start()
  await tap(page, 1)
  await expectRows(page, 'mia 2')
})

test('an erased player can start afresh, and a banned one is told', async ({ serve, visit }) => {
  const server = await serve()
  const page = await visit(server.url)
  await joinAs(page, 'mia')
  await server.admin('DELETE', `api/players/${await firstPlayerId(server)}`)
  await expect(page.getByRole('alert')).toContainText('erased')
  await page.getByRole('button', { name: 'Reload' }).click()

  await joinAs(page, 'zed')
  await server.admin('PUT', `api/bans/${await firstPlayerId(server)}`)
  await expect(page.getByRole('alert')).toContainText('banned')
  await expect(pad(page)).toBeDisabled()
  await page.reload()
  await expect(page.getByRole('alert')).toContainText('banned')
})

test('a private game says how to get in', async ({ serve, visit }) => {
  const page = await visit((await serve('--private')).url)
  await expect(page.getByText('This game takes no guests')).toBeVisible()
  await expect(page.getByText('This board is private')).toBeVisible()
})
