import type { Row } from '../src/sdk'
import { desktop, expect, joinAs, phone, test } from './support/fixtures'
import { expectRows, pad, tap } from './support/players'
import { Proxy } from './support/proxy'

const TTL_MS = 4_000

test('two browsers play; one loses its network, drops off by notification, and comes back', async ({ serve, visit }) => {
  const server = await serve(`--ttl=${TTL_MS}ms`)
  using network = new Proxy(server.url)
  const mia = await visit(server.url, desktop)
  const zed = await visit(await network.start(), phone)
  // Both keep a finger on a key, so that neither page leaves for want of input.
  for (const page of [mia, zed]) await page.evaluate(() => setInterval(() => dispatchEvent(new KeyboardEvent('keydown')), 200))

  await joinAs(mia, 'mia')
  await joinAs(zed, 'zed')
  await tap(mia, 2)
  await expectRows(zed, 'mia 2', 'zed 0')
  await tap(zed, 3)
  await expectRows(mia, 'zed 3', 'mia 2')
  await expect(mia.getByText('2 online')).toBeVisible()

  network.cut()
  await zed.evaluate(() => dispatchEvent(new Event('offline')))
  await expectRows(mia, 'mia 2')
  await expect(mia.getByText('1 online')).toBeVisible()
  const removals = async () => (await server.admin<{ removals: object }>('GET', 'api/status')).removals
  expect(await removals()).toMatchObject({ notification: 1, sweep: 0 })

  await expect(zed.getByRole('alert')).toContainText('reconnects by itself')
  await pad(zed).tap()
  network.restore()
  await expectRows(mia, 'mia 2', 'zed 1')
  await expect(zed.getByRole('alert')).toBeEmpty()
  const { ranks } = await server.admin<{ ranks: Row[] }>('GET', 'api/boards/alltime')
  expect(ranks).toMatchObject([{ nickname: 'zed', score: 4 }, { nickname: 'mia', score: 2 }])
})
