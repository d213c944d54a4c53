import fc from 'fast-check'
import type { Board, BoardPage, Online, Row } from '../src/sdk'
import { expect, expectAccessible, test } from './support/fixtures'
import { addCrowd, expectRows, loadSdk, submitAll } from './support/players'
import { signToken } from './support/server'
import { Site } from './support/site'

declare global {
  interface Window {
    board?: Board
    online?: Online
  }
}

const playerId = fc.constantFrom('a', 'b', 'c', 'd', '7', '__proto__', 'é/😀')
const step = fc.oneof(
  {
    weight: 12,
    arbitrary: fc.record(
      {
        playerId,
        nickname: fc.oneof({ weight: 5, arbitrary: fc.constant('mia') }, { weight: 1, arbitrary: fc.constantFrom('小明', '"q"\\', '42') }),
        score: fc.oneof({ weight: 5, arbitrary: fc.integer({ min: -2, max: 4 }) }, { weight: 1, arbitrary: fc.integer({ min: -(2 ** 48), max: 2 ** 48 }) }),
        metadata: fc.constantFrom({ car: 'red' }, { laps: [1, 2] }),
      },
      { requiredKeys: ['playerId', 'nickname', 'score'] },
    ),
  },
  { weight: 2, arbitrary: fc.record({ remove: playerId }) },
  { weight: 1, arbitrary: fc.constant('reset' as const) },
)

test('boards rebuilt from changes always equal the server’s', async ({ serve, visit }) => {
  const server = await serve('--top=4')
  const page = await visit(`${server.url}/healthz`)
  const forms = new Set<string>()
  page.on('websocket', (socket) =>
    socket.on('framereceived', ({ payload }) => {
      for (const change of JSON.parse(String(payload)).changes ?? []) forms.add(Array.isArray(change) ? `${change.length} fields` : 'index')
    }),
  )
  await loadSdk(page, server)
  let boards = 0

  const definition = fc.record({ operator: fc.constantFrom('sum', 'best', 'last'), order: fc.constantFrom('asc', 'desc') })
  const bursts = fc.array(fc.array(step, { minLength: 1, maxLength: 3 }), { minLength: 10, maxLength: 16 })
  const property = fc.asyncProperty(definition, bursts, async (definition, bursts) => {
    const name = `board-${++boards}`
    const path = `api/boards/${name}`
    await server.admin('PUT', path, definition)
    await page.evaluate((name) => void window.client.watch(name, (board) => (window.board = board)), name)

    for (const burst of bursts) {
      for (const step of burst) {
        if (step === 'reset') await server.admin('POST', `${path}/reset`)
        else if ('score' in step) await server.admin('POST', `${path}/scores`, step)
        else await server.admin('DELETE', `${path}/players/${encodeURIComponent(step.remove)}`).catch((error) => expect(error.code).toBe('not_found'))
      }
      const { total, ranks } = await server.admin<BoardPage>('GET', `${path}?limit=4`)
      await expect(async () => {
        const seen = (await page.evaluate(() => window.board))!
        const atThatTime = (row: Row) => ({ ...row, ClickInterval: Math.floor((Date.parse(seen.at) - Date.parse(row.ClickTime)) / 1000) })
        expect(seen).toMatchObject({ board: name, total })
        expect(seen.ranks).toEqual(ranks.map(atThatTime))
      }).toPass({ intervals: [5], timeout: 10_000 })
    }
  })
  await fc.assert(property, { seed: 6, numRuns: 12, endOnFailure: true })
  expect([...forms].sort()).toEqual(['3 fields', '4 fields', '5 fields', 'index'])
})

test('a page whose timers never fire, as when hidden, stays online past its TTL', async ({ serve, visit }) => {
  const server = await serve('--ttl=2s')
  const page = await visit(`${server.url}/healthz`)
  await page.evaluate('setTimeout = setInterval = () => 0')
  await loadSdk(page, server)
  const { loginTime } = await page.evaluate(() => window.client.join('mia'))
  const online = async () => (await server.admin<{ players: { loginTime: string; lastSeen: string }[] }>('GET', 'api/online')).players[0]
  await expect.poll(async () => Date.parse((await online())?.lastSeen ?? loginTime) - Date.parse(loginTime), { intervals: [200] }).toBeGreaterThan(4_000)
  expect(await online()).toMatchObject({ loginTime })
})

test('a backend’s player on a private game watches, submits, runs and reads', async ({ serve, visit }) => {
  const server = await serve('--private')
  await server.admin('PUT', 'api/boards/laps', { operator: 'best', source: 'players', max: 100 })
  const page = await visit(`${server.url}/healthz`)
  await loadSdk(page, server)

  const results = await page.evaluate(async (token) => {
    const { client } = window
    const codeOf = (attempt: Promise<unknown>) => attempt.then(() => 'accepted', (error) => error.code)
    const asVisitor = [await codeOf(client.api.board('laps')), await codeOf(client.join('guest'))]
    client.watch('laps', (board) => (window.board = board))
    client.watchOnline((online) => (window.online = online))
    await client.join(() => token)
    const { run } = await client.startRun()
    return {
      asVisitor,
      submitted: await client.submit('laps', 42, { car: 'red' }),
      tooHigh: await codeOf(client.submit('laps', 101)),
      forged: await codeOf(client.endRun({ run, elapsedMs: 1, items: [], score: 9_999 })),
      best: await client.best('laps'),
      row: await client.api.row('laps', 'cn=7,o=a/b', { around: 1 }),
      friends: await client.api.board('laps', { players: ['nobody', 'cn=7,o=a/b'] }),
      noFriends: await client.api.board('laps', { players: [] }),
    }
  }, await signToken('cn=7,o=a/b', 'Zoë'))

  const row = { rank: 1, playerId: 'cn=7,o=a/b', nickname: 'Zoë', score: 42, metadata: { car: 'red' } }
  expect(results).toMatchObject({
    asVisitor: ['unauthorized', 'forbidden'],
    submitted: { ...row, previousRank: null },
    tooHigh: 'score_out_of_range',
    forged: 'score_rejected',
    best: { score: 42, top: row },
    row: { ...row, around: [row] },
    friends: { ranks: [row] },
    noFriends: { ranks: [] },
  })
  await expect.poll(() => page.evaluate(() => window.board)).toMatchObject({ ranks: [row], standing: { rank: 1, score: 42 } })
  await expect.poll(() => page.evaluate(() => window.online)).toMatchObject({ count: 1, players: [{ nickname: 'Zoë' }] })
})

test('the elements work on another origin under a strict CSP, follow their attributes and take a theme', async ({ serve, visit }) => {
  using site = new Site((_request, response) => {
    const sources = `script-src ${server.url}; connect-src ${server.url} ${server.url.replace('http', 'ws')}`
    response.setHeader('Content-Security-Policy', `default-src 'none'; ${sources}; require-trusted-types-for 'script'`)
    response.setHeader('Content-Type', 'text/html').end(`<!doctype html><html lang="en"><title>Embed</title><main><h1>Scores</h1>
      <script type="module" src="${server.url}/sdk.js"></script>
      <pulseboard-board board="gold"></pulseboard-board>
      <pulseboard-online>here</pulseboard-online></main>`)
  })
  const origin = await site.start()
  const server = await serve('--top=2', `--allowed-origins=${origin}`)
  await server.admin('PUT', 'api/boards/gold', { operator: 'sum' })
  const page = await visit(origin)
  const board = page.locator('pulseboard-board')
  await expect(board).toContainText('No scores yet')
  await submitAll(server, 'gold', [['<b>mia</b>', 1200], ['zed', 7]])
  await expectRows(page, '<b>mia</b> 1,200', 'zed 7')
  await board.evaluate((element) => element.style.setProperty('--pulseboard-row', 'rgb(255, 240, 200)'))
  await expect(page.getByRole('listitem').first()).toHaveCSS('background-color', 'rgb(255, 240, 200)')

  await board.evaluate((element) => element.setAttribute('board', 'live'))
  await addCrowd(await visit(`${server.url}/healthz`), [['amy', 2], ['bo', 1]])
  await loadSdk(page, server)
  await page.evaluate(() => window.client.join('cy'))
  await expectRows(page, 'amy 2', 'bo 1', 'cy 0')
  await expect(page.locator('[part~=own]')).toContainText('cy')
  await expect(page.locator('[part=count]')).toHaveText('3')
  await expectAccessible(page)

  await board.evaluate((element) => element.setAttribute('board', 'missing'))
  await expect(board).toHaveAttribute('state', 'error')
  await expect(board).toContainText('no such board')
  await server.stop()
  await expect(page.locator('pulseboard-online')).toHaveAttribute('state', 'offline')
  await board.evaluate((element) => element.setAttribute('board', 'gold'))
  await expect(board).toContainText('No connection')
})

test('the elements move to the client that replaces an ended one', async ({ serve, visit }) => {
  using site = new Site((_request, response) => response.setHeader('Content-Type', 'text/html').end('<pulseboard-board></pulseboard-board>'))
  const origin = await site.start()
  const server = await serve(`--allowed-origins=${origin}`)
  const page = await visit(origin)
  await loadSdk(page, server)
  const board = page.locator('pulseboard-board')
  await expect(board).toHaveAttribute('state', 'live')
  await page.evaluate(() => window.client.close())
  await expect(board).toHaveAttribute('state', 'offline')

  await loadSdk(page, server)
  await page.evaluate(() => window.client.join('mia'))
  await expectRows(page, 'mia 0')
  await expect(board).toHaveAttribute('state', 'live')
})
