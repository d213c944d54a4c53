import { cpSync, readFileSync, symlinkSync } from 'node:fs'
import { extname, join } from 'node:path'
import { expect, phone, test } from './support/fixtures'
import { expectRows } from './support/players'
import { ADMIN_KEY, startProgram, stopProgram, TOKEN_SECRET } from './support/server'
import { Site } from './support/site'

const EXAMPLES = join(import.meta.dirname, '../../docs/examples')
const CONTENT_TYPES: Record<string, string> = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' }
const WEBHOOK_SECRET = `whsec_${btoa('webhook-secret-for-browser-tests')}`

test('the plain HTML game plays from another origin', async ({ serve, visit }) => {
  using site = new Site(({ url }, response) => {
    const type = CONTENT_TYPES[extname(url!)]
    if (!type) return response.writeHead(404).end()
    const text = readFileSync(join(EXAMPLES, 'game', url!), 'utf8').replace('http://127.0.0.1:8080', server.url)
    response.writeHead(200, { 'Content-Type': type }).end(text)
  })
  const origin = await site.start()
  const server = await serve(`--allowed-origins=${origin}`)
  const documentedBoard = readFileSync(join(EXAMPLES, 'README.md'), 'utf8').match(/-d '(.+)'/)![1]!
  await server.admin('PUT', 'api/boards/reaction', JSON.parse(documentedBoard))

  const page = await visit(`${origin}/index.html`, phone)
  await page.getByRole('textbox').fill('mia')
  for (const name of ['Join', 'Start', 'Now!']) await page.getByRole('button', { name }).tap()
  await expect(page.getByRole('status')).toContainText('ranks #1')
  const ms = Number.parseInt((await page.getByRole('status').textContent())!)
  await expectRows(page, `mia ${ms.toLocaleString('en')}`)
  await page.reload()
  await expect(page.locator('[part~=own]')).toContainText('mia')
})

test('the backend signs a token, submits a score, and takes only signed webhooks', async ({ serve, visit }, { outputDir }) => {
  // Each program must know the other's address before it starts, so the backend's port is picked first.
  const placeholder = new Site()
  const origin = await placeholder.start()
  const server = await serve('--no-guests', `--allowed-origins=${origin}`, `--webhook-url=${origin}/webhook`, `--webhook-secret=${WEBHOOK_SECRET}`)
  placeholder[Symbol.dispose]()

  cpSync(join(EXAMPLES, 'backend'), outputDir, { recursive: true, filter: (path) => !path.endsWith('node_modules') })
  symlinkSync(join(import.meta.dirname, '../node_modules'), join(outputDir, 'node_modules'))
  const { child } = await startProgram(process.execPath, [join(outputDir, 'server.js')], {
    PORT: new URL(origin).port,
    PULSEBOARD_URL: server.url,
    PULSEBOARD_ADMIN_KEY: ADMIN_KEY,
    PULSEBOARD_TOKEN_SECRET: TOKEN_SECRET,
    PULSEBOARD_WEBHOOK_SECRET: WEBHOOK_SECRET,
  })
  try {
    let printed = ''
    child.stdout!.on('data', (chunk) => (printed += chunk)).resume()
    const page = await visit(origin)
    await page.getByRole('button', { name: 'Roll' }).click()
    await expect(page.getByRole('status')).toContainText('ranks #1')
    const score = (await page.getByRole('status').textContent())!.match(/\d+/)![0]
    await expectRows(page, `Roller 1 ${score}`)
    await expect(page.locator('[part~=own]')).toBeVisible()
    await expect.poll(() => printed).toBe(`New record: ${score} by Roller 1\n`)

    const headers = { 'webhook-id': '1', 'webhook-timestamp': `${Math.floor(Date.now() / 1000)}`, 'webhook-signature': `v1,${btoa('x'.repeat(32))}` }
    const wronglySigned = await fetch(`${origin}/webhook`, { method: 'POST', headers, body: '{"type":"record.set","data":{}}' })
    expect(wronglySigned.status).toBe(401)
  } finally {
    await stopProgram(child)
  }
})
