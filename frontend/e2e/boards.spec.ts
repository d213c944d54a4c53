import { desktop, expect, expectAccessible, expectNoSidewaysScroll, joinAs, phone, test } from './support/fixtures'
import { addCrowd, expectRows, submitAll, tap } from './support/players'

for (const [size, device] of Object.entries({ phone, desktop })) {
  test(`${size}: live, all time, today and a past season`, async ({ serve, visit }) => {
    const server = await serve('--ttl=5m')
    const page = await visit(server.url, device)
    await joinAs(page, 'mia')
    await tap(page, 2)
    await expectRows(page, 'mia 2')

    await page.getByRole('link', { name: 'Boards' }).click()
    await addCrowd(page, [['zed', 3]])
    for (const name of ['Live', 'All time', 'Today']) {
      await page.getByRole('link', { name }).click()
      await expect(page.getByRole('heading', { name })).toBeVisible()
      await expectRows(page, 'zed 3', 'mia 2')
    }
    await expect(page.getByText(/^Ends /)).toBeVisible()

    await server.admin('POST', 'api/boards/daily/reset')
    await expect(page.getByText('No scores yet')).toBeVisible()
    await page.getByRole('combobox', { name: 'Season' }).selectOption('1')
    await page.reload()
    await expectRows(page, 'zed 3', 'mia 2')
    await expect(page.getByRole('listitem').last()).toHaveAttribute('aria-current', 'true')
    await expectAccessible(page)
    await page.goBack()
    await expect(page.getByText('No scores yet')).toBeVisible()
  })
}

test('a game’s own board: exact scores, a long season, and its deletion', async ({ serve, visit }) => {
  const server = await serve('--no-demo')
  await server.admin('PUT', 'api/boards/gold', { operator: 'best' })
  await submitAll(server, 'gold', Array.from({ length: 30 }, (_, index) => [`player ${index}`, index]))
  await server.admin('POST', 'api/boards/gold/reset')
  await submitAll(server, 'gold', [['rich', Number.MAX_SAFE_INTEGER], ['poor', -5]])

  const page = await visit(server.url, { ...phone, viewport: { width: 320, height: 568 } })
  await page.getByRole('link', { name: 'gold' }).click()
  await expectRows(page, 'rich 9,007,199,254,740,991', 'poor -5')
  await expect(page.getByText('rich')).toBeVisible()
  await expectNoSidewaysScroll(page)
  await expect(page.getByRole('link')).toHaveText(['Live', 'gold'])

  await page.getByRole('combobox', { name: 'Season' }).selectOption('1')
  await expect(page.getByRole('listitem')).toHaveCount(25)
  await page.getByRole('button', { name: 'Show more' }).click()
  await expect(page.getByRole('listitem')).toHaveCount(30)
  await expect(page.getByRole('button', { name: 'Show more' })).toBeHidden()

  await page.goBack()
  await expect(page.getByRole('listitem')).toHaveCount(2)
  await server.admin('DELETE', 'api/boards/gold')
  await expect(page.getByText('There is no such board')).toBeVisible()
})

test('the next season shows over a slow network', async ({ serve, visit }) => {
  const server = await serve()
  await server.admin('POST', 'api/boards/daily/reset')
  const page = await visit('about:blank')
  await page.route('**/seasons', (route) => void setTimeout(() => route.continue(), 1_200))
  const justEnded = { id: 1, startsAt: '2020-01-01T00:00:00Z', endsAt: '2020-01-02T00:00:00Z' }
  await page.route('**/seasons', (route) => route.fulfill({ json: { seasons: [justEnded] } }), { times: 1 })
  await page.goto(`${server.url}/boards#daily`)
  await expect(page.getByRole('combobox', { name: 'Season' })).toBeVisible()
})

test('the tabs appear once an outage is over', async ({ serve, visit }) => {
  const server = await serve()
  const page = await visit('about:blank')
  await page.route('**/api/boards', (route) => route.abort(), { times: 1 })
  await page.route('**/api/boards', (route) => route.fulfill({ status: 503, json: { code: 'unavailable', message: 'Redis is away' } }), { times: 1 })
  await page.goto(`${server.url}/boards`)
  await expect(page.getByRole('link', { name: 'All time' })).toBeVisible()
})

test('rows slide to their new place, unless motion is reduced', async ({ serve, visit }) => {
  const server = await serve()
  await server.admin('PUT', 'api/boards/gold', { operator: 'sum' })
  await submitAll(server, 'gold', [['mia', 2], ['zed', 1]])
  const page = await visit(`${server.url}/boards#gold`)
  await expectRows(page, 'mia 2', 'zed 1')
  // Every slide is held at its start.
  await page.evaluate(() => {
    const { animate } = Element.prototype
    Element.prototype.animate = function (...args) {
      const slide = animate.apply(this, args)
      slide.pause()
      return slide
    }
  })
  const places = async () => [await page.getByText('mia').boundingBox(), await page.getByText('zed').boundingBox()].map((box) => Math.round(box!.y))
  const miaAbove = await places()

  await page.emulateMedia({ reducedMotion: 'reduce' })
  await submitAll(server, 'gold', [['zed', 2]])
  await expectRows(page, 'zed 3', 'mia 2')
  expect(await places()).toEqual(miaAbove.toReversed())

  await page.emulateMedia({ reducedMotion: 'no-preference' })
  await submitAll(server, 'gold', [['mia', 2]])
  await expectRows(page, 'mia 4', 'zed 3')
  expect(await places()).toEqual(miaAbove.toReversed())
  await page.evaluate(() => document.getAnimations().forEach((slide) => slide.finish()))
  expect(await places()).toEqual(miaAbove)
})
