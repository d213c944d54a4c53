import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { desktop, expect, expectAccessible, expectNoSidewaysScroll, joinAs, phone, test } from './support/fixtures'

const BUILT_IN_RULES = join(import.meta.dirname, '../../internal/runner/rules.json')

const figure = (page: Page, name: string) => page.getByRole('term').filter({ hasText: name }).locator('+ dd')
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })

/** The flag for a run that is over before its first obstacle, and whose one item lies on the ground: 15 + 100 points. */
function shortRules(): string {
  const rules = { stages: [{ fromMs: 0, perSecond: 10 }], items: [{ kind: 'gem', score: 100, fromStage: 1, everyMs: 1500 }], maxMs: 1500 }
  mkdirSync(test.info().outputDir, { recursive: true })
  writeFileSync(test.info().outputPath('rules.json'), JSON.stringify(rules))
  return `--rules=${test.info().outputPath('rules.json')}`
}

/** How high the hero's white body is on the canvas, as a share of the canvas's height. */
function heroHeight(page: Page): Promise<number> {
  return page.locator('canvas').evaluate((canvas: HTMLCanvasElement) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width / 5, canvas.height * 0.85)
    const isBody = (i: number) => data[i] === 0xff && data[i + 1] === 0xfd && data[i + 2] === 0xf6
    const first = data.findIndex((_, i) => i % 4 === 0 && isBody(i))
    return first < 0 ? 0 : 1 - first / data.length
  })
}

async function expectToJump(page: Page, press: () => Promise<void>): Promise<void> {
  await expect(async () => {
    await press()
    expect(await heroHeight(page)).toBeGreaterThan(0.25)
  }).toPass({ intervals: [50], timeout: 20_000 })
}

test('a run is played to its end, and a second browser sees the record', async ({ serve, visit }) => {
  const server = await serve()
  const watcher = await visit(`${server.url}/runner`, { ...phone, locale: 'ko-KR', colorScheme: 'dark' })
  const player = await visit(`${server.url}/runner`, desktop)
  await joinAs(player, '<b>mia</b> 😀')
  await expect(figure(player, 'Your best')).toHaveText('0')
  await expect(button(player, 'Start run')).toBeFocused()
  await player.keyboard.press('Enter')
  await expectToJump(player, () => player.keyboard.press('Space'))

  await player.evaluate(() => document.dispatchEvent(new Event('visibilitychange')))
  await expect(button(player, 'Resume')).toBeFocused()
  const scoreAtPause = await figure(player, 'Score').textContent()
  await expectAccessible(player)
  await expect(figure(player, 'Score')).toHaveText(scoreAtPause)
  await player.keyboard.press('p')

  const banner = watcher.getByText('세계 기록을 세웠습니다')
  await expect(banner).toContainText('<b>mia</b> 😀', { timeout: 60_000 })
  const announced = await banner.textContent()
  await expect(player.getByText('A new world record!')).toBeVisible()
  const score = await figure(player, 'Score').textContent()
  expect(announced).toContain(`: ${score}`)
  await expect(figure(player, 'Your best')).toHaveText(score)
  await expect(figure(watcher, '세계 기록')).toHaveText(score)
  await expect(watcher.getByRole('listitem').filter({ hasText: '<b>mia</b>' })).toContainText(score)
  await expectAccessible(watcher)
})

test('on a small, dense phone a touch jumps, and a run outlasts the server going away', async ({ serve, visit }) => {
  const server = await serve(shortRules())
  const page = await visit(`${server.url}/runner`, { ...phone, viewport: { width: 320, height: 568 }, deviceScaleFactor: 2, reducedMotion: 'reduce' })
  await joinAs(page, 'zed')
  await expect.poll(() => page.locator('canvas').evaluate((canvas: HTMLCanvasElement) => canvas.width / canvas.clientWidth)).toBe(2)
  await expectNoSidewaysScroll(page)

  // The track takes the focus as the run begins. Looking away just then pauses it, however slow the machine.
  await page.locator('canvas').evaluate((canvas) => canvas.addEventListener('focus', () => setTimeout(() => dispatchEvent(new Event('blur'))), { once: true }))
  await button(page, 'Start run').tap()
  await expect(button(page, 'Resume')).toBeVisible()
  await server.stop()
  await button(page, 'Resume').tap()
  await expect(page.getByText('Checking your score…')).toBeVisible()
  await server.start(`--rules=${BUILT_IN_RULES}`)
  await expect(page.getByText('You reached the finish!')).toBeVisible()
  await expect(figure(page, 'Your best')).toHaveText('115')

  await expectToJump(page, async () => {
    if (await button(page, 'Run again').isVisible()) await button(page, 'Run again').tap()
    await button(page, 'Jump').tap()
  })
})

test('a page of another protocol version offers a reload', async ({ serve, visit }) => {
  const server = await serve()
  const page = await visit(`${server.url}/runner`)
  await page.routeWebSocket(/\/ws/, (socket) => {
    const upstream = socket.connectToServer()
    socket.onMessage((message) => upstream.send(String(message).replace('"version":1', '"version":2')))
  })
  await page.reload()
  await page.getByRole('textbox', { name: 'Nickname' }).fill('amy')
  await page.keyboard.press('Enter')
  await expect(button(page, 'Reload')).toBeVisible()
})
