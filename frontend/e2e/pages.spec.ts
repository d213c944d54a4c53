import { gzipSync } from 'node:zlib'
import type { Response } from '@playwright/test'
import type { BoardPage } from '../src/sdk'
import { desktop, expect, expectAccessible, expectNoSidewaysScroll, joinAs, phone, test } from './support/fixtures'
import { addCrowd, expectRows, tap } from './support/players'
import { Proxy } from './support/proxy'

const AWKWARD_NAMES = ['<img src=x onerror=f()>', 'W'.repeat(24), '👨‍👩‍👧'.repeat(5), '小明😀', '한글', '❤️', 'a:b{c}', '007', '__proto__']

const LOOKS = [
  { name: 'English, light, 320 px', lang: 'en', play: 'Play', options: { ...phone, viewport: { width: 320, height: 568 }, locale: 'fr-FR' } },
  { name: 'Chinese, dark, landscape', lang: 'zh', play: '开始', options: { ...phone, viewport: { width: 568, height: 320 }, locale: 'zh-CN', colorScheme: 'dark' } },
  { name: 'Korean, dark, desktop', lang: 'ko', play: '시작', options: { ...desktop, locale: 'ko-KR', colorScheme: 'dark' } },
] as const

for (const { name, lang, play, options } of LOOKS) {
  test(`${name}: awkward names stay text and fit, with no axe finding`, async ({ serve, visit }) => {
    const server = await serve('--ttl=5m')
    const page = await visit(server.url, options)
    const rows = AWKWARD_NAMES.map((nickname) => `${nickname} 1`)
    const expectSound = async () => {
      await expectNoSidewaysScroll(page)
      await expectAccessible(page)
    }
    await expect(page.locator('html')).toHaveAttribute('lang', lang)
    await addCrowd(page, AWKWARD_NAMES.map((nickname) => [nickname, 1]))
    await expectRows(page, ...rows)
    await expectSound()

    await page.getByRole('textbox').fill('M'.repeat(24))
    await page.getByRole('button', { name: play }).click()
    await expect(page.locator('button:focus')).toBeInViewport({ ratio: 1 })
    await expectSound()

    await page.goto(`${server.url}/boards#daily`)
    await expectRows(page, ...rows)
    await expectSound()
  })
}

test('the language and theme switches are remembered, and times are in the viewer’s zone', async ({ serve, visit }) => {
  const server = await serve()
  const page = await visit(server.url, { ...desktop, locale: 'en-GB', timezoneId: 'Asia/Kathmandu' })
  await addCrowd(page, [['mia', 1]])
  const { ranks } = await server.admin<BoardPage>('GET', 'api/boards/live')
  const inKathmandu = new Date(Date.parse(ranks[0]!.ClickTime) + 345 * 60_000).toISOString().slice(11, 19)
  await expect(page.getByRole('listitem')).toContainText(inKathmandu)

  await page.getByRole('button', { name: 'Dark theme' }).click()
  await page.getByRole('combobox', { name: 'Language' }).selectOption('한국어')
  await page.getByRole('link', { name: '순위표' }).click()
  await expect(page).toHaveTitle('순위표 · Pulseboard')
  await expect(page.locator('html')).toHaveCSS('background-color', 'rgb(20, 18, 28)')
})

test('under a path prefix, the first page is small, compressed, cached and all from there', async ({ serve, visit }) => {
  using proxy = new Proxy((await serve()).url, '/arcade/scores')
  const url = await proxy.start()
  const page = await visit('about:blank', phone)
  const responses: Response[] = []
  page.on('response', (response) => responses.push(response))
  const first = await page.goto(url)
  await joinAs(page, 'mia')
  await tap(page, 1)
  await expectRows(page, 'mia 1')
  expect(first!.headers()['content-security-policy']).toContain("default-src 'none'")

  const assets = responses.filter((response) => response.url().includes('/assets/'))
  expect(assets.length).toBeGreaterThan(1)
  for (const asset of assets) expect(asset.headers()['cache-control']).toContain('immutable')
  expect(assets.some((asset) => asset.headers()['content-encoding'])).toBe(true)
  const bodies = await Promise.all(responses.map((response) => response.body()))
  expect(bodies.reduce((bytes, body) => bytes + gzipSync(body).length, 0)).toBeLessThanOrEqual(80_000)

  await page.getByRole('link', { name: 'Boards' }).tap()
  await page.getByRole('link', { name: 'All time' }).tap()
  await expectRows(page, 'mia 1')
  await page.getByRole('link', { name: 'Click' }).tap()
  await tap(page, 1)
  await expectRows(page, 'mia 2')
  expect(responses.filter((response) => !response.url().startsWith(url) || response.status() >= 400).map((response) => response.url())).toEqual([])
})
