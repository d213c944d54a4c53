import { spawn } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { Api } from '../src/sdk/api'
import type { BoardDefinition, BoardPage } from '../src/sdk/types'
import { desktop, expect, expectAccessible, expectNoSidewaysScroll, phone, test } from './support/fixtures'
import { addCrowd, submitAll } from './support/players'
import { Proxy } from './support/proxy'
import { ADMIN_KEY, stopProgram, type Server } from './support/server'
import { Site } from './support/site'

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
const region = (page: Page, name: string) => page.getByRole('region', { name })
const alert = (page: Page, text: string) => page.getByRole('alert').filter({ hasText: text })
const names = (page: Page) => page.locator('tbody .name')
const numbered = (count: number) => Array.from({ length: count }, (_, index) => `p${index + 1}`)

async function signIn(page: Page, key = ADMIN_KEY): Promise<void> {
  await page.locator('input[type=password]').fill(key)
  await page.keyboard.press('Enter')
}

/** Taps on a phone and clicks elsewhere. */
async function press(page: Page, name: string, role: 'button' | 'link' | 'option' = 'button'): Promise<void> {
  const scope = (await page.getByRole('dialog').isVisible()) ? page.getByRole('dialog') : page
  const target = scope.getByRole(role, { name, exact: true })
  await (page.viewportSize()!.width === phone.viewport.width ? target.tap() : target.click())
}

async function answer(page: Page, question: string, choice: string): Promise<void> {
  await expect(page.getByRole('dialog', { name: question })).toBeVisible()
  await press(page, choice)
  await expect(page.getByRole('dialog')).toBeHidden()
}

async function storedNames(server: Server, board: string, query = ''): Promise<string[]> {
  return (await server.admin<BoardPage>('GET', `api/boards/${board}${query}`)).ranks.map(({ nickname }) => nickname)
}

async function storedBoard(server: Server, name: string): Promise<BoardDefinition | undefined> {
  return (await new Api(server.url).boards()).find((board) => board.name === name)
}

async function addGuests(server: Server, nicknames: string[]): Promise<void> {
  for (const nickname of nicknames) await new Api(server.url).request('POST', 'api/players', { body: { nickname } })
}

test('signing in, an outage and a changed key, under a path prefix', async ({ serve, visit }) => {
  const server = await serve('--private')
  using proxy = new Proxy(server.url, '/arcade')
  const url = await proxy.start()
  const page = await visit('about:blank')
  const requested: string[] = []
  page.on('request', (request) => requested.push(request.url()))
  await page.goto(`${url}admin#online`)
  await expect(page.getByText('pulseboard keys')).toBeVisible()
  await signIn(page, 'not-the-key')
  await expect(alert(page, 'not this game’s admin key')).toBeVisible()
  await expectAccessible(page)

  await signIn(page, `PULSEBOARD_ADMIN_KEY=${ADMIN_KEY} PULSEBOARD_TOKEN_SECRET=other`)
  await expect(page.getByRole('heading', { name: 'Online' })).toBeFocused()
  await page.reload()
  await expect(page.getByText('Nobody is online')).toBeVisible()
  expect([...requested, page.url()].filter((address) => !address.startsWith(url) || address.includes(ADMIN_KEY))).toEqual([])
  await press(page, 'Sign out')
  await page.reload()
  await signIn(page, '관리자 키')
  await expect(alert(page, 'not this game’s admin key')).toBeVisible()

  await signIn(page)
  await press(page, 'Overview', 'link')
  proxy.cut()
  await expect(alert(page, 'pulseboard doctor')).toBeVisible()
  proxy.restore()
  await expect(region(page, 'Players online')).toBeVisible()

  await server.stop()
  await expect(alert(page, 'The server did not answer')).toBeVisible()
  await server.start('--admin-key=another-key-for-the-browser-tests')
  await expect(alert(page, 'The admin key has changed')).toBeVisible()
  expect(await page.evaluate(() => sessionStorage.length + localStorage.length)).toBe(0)
})

test('the charts follow players, clicks and removals, and the webhook backlog shows', async ({ serve, visit }) => {
  using receiver = new Site((_, response) => response.writeHead(500).end())
  const server = await serve('--ttl=1s', `--webhook-url=${await receiver.start()}`)
  const page = await visit(`${server.url}/admin`)
  await signIn(page)
  await expect(region(page, 'Clicks a second').locator('.figure')).toHaveText('0')
  await expect(region(page, 'Removal delay')).toContainText('Drawn when a player times out')
  await expect(region(page, 'Expiry notifications')).toContainText('Arriving')

  await addGuests(server, ['silent'])
  await addCrowd(page, [['mia', 20], ['leo', 20]])
  await expect(region(page, 'Clicks a second').getByRole('img')).toHaveAccessibleName(/Highest: (?!0$)/)
  await expect(region(page, 'Removal delay').locator('.figure')).toHaveText(/\d ms/)
  await expect(region(page, 'Players online').locator('.figure')).toHaveText('2')
  await expect(region(page, 'Webhooks')).toContainText(/Waiting\s*[1-9]/)
  await expect(page.getByText('can lose scores')).toBeHidden()
})

test('a Redis that can lose scores and sends no notifications is named, with the fixes', async ({ serve, visit }) => {
  const folder = mkdtempSync(join(tmpdir(), 'pulseboard-redis-'))
  const socket = join(folder, 'redis.sock')
  const redis = spawn('redis-server', ['--port', '0', '--unixsocket', socket, '--save', '', '--maxmemory-policy', 'allkeys-lru'], { cwd: folder, stdio: 'ignore' })
  try {
    const server = await serve(`--redis-url=unix://${socket}`, '--no-redis-config')
    const page = await visit(`${server.url}/admin#boards`, { ...phone, colorScheme: 'dark' })
    await signIn(page)
    await expect(alert(page, 'This Redis can lose scores')).toBeVisible()
    await press(page, 'See the fix', 'link')
    await expect(region(page, 'Expiry notifications')).toContainText(/Not arriving.*notify-keyspace-events (Ex|xE)/)
    await expect(page.getByRole('listitem').nth(0)).toContainText(/Serious\s*Eviction.*maxmemory-policy noeviction/)
    await expect(page.getByRole('listitem').nth(1)).toContainText(/Serious\s*Persistence.*appendonly yes/)
    await expectNoSidewaysScroll(page)
    await expectAccessible(page)
    await server.stop()
  } finally {
    await stopProgram(redis)
    rmSync(folder, { recursive: true })
  }
})

test('the online list and a board are paged, with times in the viewer’s zone', async ({ serve, visit }) => {
  const server = await serve('--ttl=5m')
  await addGuests(server, numbered(52))
  const page = await visit(`${server.url}/admin#online`, { ...desktop, locale: 'en-GB', timezoneId: 'Asia/Kathmandu' })
  await signIn(page)
  const { players } = await server.admin<{ players: { nickname: string; loginTime: string }[] }>('GET', 'api/online')
  const listed = players.map(({ nickname }) => nickname)
  await expect(names(page)).toHaveText(listed.slice(0, 50))
  await expect(page.getByRole('cell').nth(1)).toContainText(new Date(Date.parse(players[0]!.loginTime) + 345 * 60_000).toISOString().slice(11, 16))
  await press(page, 'Go to next page')
  await expect(names(page)).toHaveText(listed.slice(50))
  await expectAccessible(page)
  await press(page, 'Go to previous page')
  await expect(names(page)).toHaveCount(50)

  await page.goto(`${server.url}/admin#boards?board=live`)
  await press(page, 'Go to next page')
  await expect(names(page)).toHaveText(['p51', 'p52'])
  await expectAccessible(page)
})

for (const [size, device] of Object.entries({ desktop, phone })) {
  test(`${size}: a board is made, edited, ended, downloaded and deleted`, async ({ serve, visit }) => {
    const server = await serve()
    const page = await visit(`${server.url}/admin#boards`, { ...device, reducedMotion: 'reduce' })
    await signIn(page)
    await press(page, 'New board')
    await expect(page.getByLabel('Name', { exact: true })).toBeFocused()
    await page.getByLabel('Name', { exact: true }).fill('daily')
    await press(page, 'Save')
    await expect(alert(page, 'has that name already')).toBeVisible()
    await page.getByLabel('Name', { exact: true }).fill('laps')
    await page.getByText('Lowest first').click()
    await page.getByLabel('Lowest score accepted').fill('0')
    await page.getByText('Custom').click()
    await page.getByLabel('Cron line').fill('0 18 29 2 *')
    await page.getByLabel('Time zone').fill('Asia/Seoul')
    await press(page, 'Save')
    await expect(page.getByText('No scores in this season')).toBeVisible()
    expect(await storedBoard(server, 'laps')).toMatchObject({ order: 'asc', min: 0, max: null, reset: '0 18 29 2 *', timezone: 'Asia/Seoul' })

    await submitAll(server, 'laps', [['mia', 61], ['a/b?c#d', 1], ['小明', 70]])
    await press(page, 'Refresh')
    await press(page, 'Delete a/b?c#d')
    await answer(page, 'Delete this row?', 'Delete')
    await expect(names(page)).toHaveText(['mia', '小明'])

    await press(page, 'Edit')
    await page.getByText('Highest first').click()
    await press(page, 'Save')
    await expect(alert(page, 'would reinterpret the stored scores')).toBeVisible()
    await page.getByText('Lowest first').click()
    await page.getByText('No schedule').click()
    await page.getByLabel('Lowest score accepted').clear()
    await press(page, 'Save')
    await expect(alert(page, 'saved')).toBeVisible()
    expect(await storedBoard(server, 'laps')).toMatchObject({ order: 'asc', min: null, reset: '' })

    await press(page, 'End season')
    await answer(page, 'End this season now?', 'End season')
    await expect(page.getByText('No scores in this season')).toBeVisible()
    await page.locator('.el-select').click()
    await press(page, 'Season 1', 'option')
    await expect(names(page)).toHaveText(['mia', '小明'])
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download CSV')])
    expect(download.suggestedFilename()).toBe('laps-season-1.csv')
    expect(readFileSync(await download.path(), 'utf8')).toMatch(/mia,61.*小明,70/s)

    await press(page, 'Edit')
    await page.getByLabel('Ended seasons to keep').fill('0')
    await press(page, 'Save')
    await answer(page, 'Keep fewer seasons?', 'Cancel')
    await press(page, 'Cancel')
    expect(await storedNames(server, 'laps', '?season=1')).toEqual(['mia', '小明'])

    await press(page, 'Delete board')
    await answer(page, 'Delete this board?', 'Delete board')
    await expect(page.locator('tbody a')).toHaveText(['alltime', 'daily', 'live', 'runner'])
  })

  test(`${size}: junk guests are cleared, and a player is found, banned, unbanned and erased`, async ({ serve, visit }) => {
    const server = await serve('--ttl=5m')
    const page = await visit(`${server.url}/admin#boards?board=alltime`, { ...device, reducedMotion: 'reduce' })
    await addCrowd(page, [['Mia', 9], ['spam1', 1], ['spam2', 1], ['spam star', 8]])
    await submitAll(server, 'alltime', [['spam member', 1]])
    await signIn(page)
    await press(page, 'Clear junk guests')
    await expect(page.getByRole('status')).toHaveText('Matches: 4')
    await page.getByLabel('Score at most').fill('1')
    await press(page, 'Preview')
    await expect(names(page)).toHaveText(['spam1', 'spam2'])
    // Typed but not previewed, so it must not widen the removal.
    await page.getByLabel('Score at most').fill('100')
    await press(page, 'Delete all matches')
    await expect(page.getByRole('dialog')).toContainText('Matches: 2')
    await answer(page, 'Delete every matching row?', 'Delete all matches')
    await expect(alert(page, 'Rows deleted: 2')).toBeVisible()
    expect(await storedNames(server, 'alltime')).toEqual(['Mia', 'spam star', 'spam member'])

    await press(page, 'Players', 'link')
    // The view that is going has a field of the same name.
    await expect(page.locator('nav [aria-current]')).toHaveText('Players')
    await page.getByLabel('Nickname or player ID').fill('mI')
    await press(page, 'Search')
    await expect(names(page)).toHaveText(['Mia'])
    await names(page).click()
    await expect(page.locator('tbody a')).toHaveText(['alltime', 'daily', 'live'])
    await press(page, 'Ban')
    await answer(page, 'Ban this player?', 'Ban')
    await expect(page.getByText('rows are hidden.')).toBeVisible()
    expect(await storedNames(server, 'alltime')).not.toContain('Mia')

    await press(page, 'Players', 'link')
    await page.getByRole('button', { name: /^Unban / }).click()
    await answer(page, 'Unban this player?', 'Unban')
    await expect(page.getByText('Nobody is banned')).toBeVisible()
    await page.goBack()
    await expect(page.locator('tbody a')).toHaveText(['alltime', 'daily'])
    await press(page, 'Erase')
    await answer(page, 'Erase this player?', 'Erase')
    await expect(page.getByText('No rows in any current season')).toBeVisible()
    expect(await storedNames(server, 'daily')).toEqual(['spam star', 'spam1', 'spam2'])
  })
}

test('by keyboard the focus is never lost, and a declined or outdated step changes nothing', async ({ serve, visit }) => {
  const server = await serve()
  await submitAll(server, 'alltime', [['mia', 2], ['leo', 1]])
  const page = await visit(`${server.url}/admin#boards?board=alltime`)
  await signIn(page)
  const dialog = page.getByRole('dialog')
  await button(page, 'Delete mia').press('Enter')
  await expect(dialog.locator(':focus')).toBeVisible()
  await page.keyboard.press('Escape')
  await expect(dialog).toBeHidden()
  await expect(button(page, 'Delete mia')).toBeFocused()
  expect(await storedNames(server, 'alltime')).toEqual(['mia', 'leo'])

  await page.keyboard.press('Enter')
  await expect(dialog.locator(':focus')).toBeVisible()
  await page.keyboard.press('Tab')
  await expect(button(page, 'Cancel')).toBeFocused()
  await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  await expect(names(page)).toHaveText(['leo'])
  await expect(page.getByRole('main')).toBeFocused()

  await button(page, 'End season').press('Enter')
  await server.admin('POST', 'api/boards/alltime/reset')
  await dialog.getByRole('button', { name: 'End season' }).press('Enter')
  await expect(dialog).toBeHidden()
  expect(await storedBoard(server, 'alltime')).toMatchObject({ season: 2 })

  await page.goto(`${server.url}/admin#boards?board=gone`)
  await expect(alert(page, 'may have been deleted')).toBeVisible()
})

const AWKWARD_NAMES = ['<img src=x onerror=f()>', 'W'.repeat(24), '👨‍👩‍👧'.repeat(5), '小明😀', 'مرحبا', '__proto__']
const LONG_BOARD = 'W'.repeat(64)

const LOOKS = [
  { name: 'English, light, 320 px', boards: 'Boards', options: { ...phone, viewport: { width: 320, height: 568 } } },
  { name: 'Chinese, dark, landscape', boards: '排行榜', options: { ...phone, viewport: { width: 667, height: 375 }, locale: 'zh-CN', colorScheme: 'dark' } },
  { name: 'Korean, dark, desktop', boards: '순위표', options: { ...desktop, locale: 'ko-KR', colorScheme: 'dark' } },
] as const

for (const { name, boards, options } of LOOKS) {
  test(`${name}: every view fits and keeps names as text, with no axe finding`, async ({ serve, visit }) => {
    const server = await serve('--ttl=5m')
    await addGuests(server, AWKWARD_NAMES)
    await server.admin('PUT', `api/boards/${LONG_BOARD}`, {})
    await submitAll(server, LONG_BOARD, AWKWARD_NAMES.map((nickname) => [nickname, Number.MAX_SAFE_INTEGER]))
    await server.admin('PUT', `api/bans/${'W'.repeat(255)}`)
    const page = await visit(`${server.url}/admin`, { ...options, reducedMotion: 'reduce' })
    const expectSound = async (shown: string) => {
      await expect(page.locator(shown).first()).toBeVisible()
      await expectNoSidewaysScroll(page)
      await expectAccessible(page)
    }
    await signIn(page)
    await expectSound('svg[role=img]')
    await page.goto(`${server.url}/admin#online`)
    await expectSound('table')
    await page.goto(`${server.url}/admin#players`)
    await page.getByRole('textbox').fill('WWW')
    await page.keyboard.press('Enter')
    await expectSound('td.boards')
    await page.getByRole('link', { name: boards, exact: true }).click()
    await expectSound('td.scoring')
    await page.getByRole('link', { name: LONG_BOARD }).click()
    await expect(names(page)).toHaveText(AWKWARD_NAMES)
    await page.locator('button[aria-expanded]').first().click()
    await expectSound('form')
    await page.locator('td button').first().click()
    await expect(page.getByRole('dialog')).toContainText(AWKWARD_NAMES[0]!)
    await expectSound('[role=dialog]')
    await page.keyboard.press('Escape')
    await page.locator('main button').first().click()
    await expectSound('[role=radiogroup]')
    await page.goto(`${server.url}/admin#players?player=${encodeURIComponent(AWKWARD_NAMES[0]!)}`)
    await expect(page.getByRole('heading')).toHaveText(AWKWARD_NAMES[0]!)
    await expectSound('table')
  })
}

test('only the console loads Element Plus', async ({ serve }) => {
  const { url } = await serve()
  const read = async (path: string) => (await fetch(new URL(path, url))).text()
  const loadsElementPlus = async (page: string) => {
    const assets = await Promise.all((await read(page)).match(/assets\/[^"]+/g)!.map(read))
    return assets.some((asset) => /ElButton|el-button/.test(asset))
  }
  expect(await Promise.all(['/admin', '/', '/runner', '/boards'].map(loadsElementPlus))).toEqual([true, false, false, false])
})
