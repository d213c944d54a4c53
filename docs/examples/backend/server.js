import { randomInt, randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { SignJWT } from 'jose'
import { Webhook, WebhookVerificationError } from 'standardwebhooks'

const { PULSEBOARD_URL = 'http://127.0.0.1:8080', PORT = 3000 } = process.env
const adminKey = secret('PULSEBOARD_ADMIN_KEY')
const tokenSecret = Buffer.from(secret('PULSEBOARD_TOKEN_SECRET'))
const webhook = new Webhook(secret('PULSEBOARD_WEBHOOK_SECRET'))
const page = readFileSync(new URL('page.html', import.meta.url), 'utf8').replace('{{PULSEBOARD_URL}}', PULSEBOARD_URL)

function secret(name) {
  if (!process.env[name]) throw new Error(`Set ${name} to the value that "pulseboard keys" prints`)
  return process.env[name]
}

async function pulseboard(method, path, body) {
  const response = await fetch(PULSEBOARD_URL + path, {
    method,
    headers: { Authorization: `Bearer ${adminKey}`, 'Content-Type': 'application/json' },
    body: JSON.stringify(body),
  })
  const reply = await response.json()
  if (!response.ok) throw new Error(`Pulseboard refused ${method} ${path}: ${reply.message}`)
  return reply
}

// Your game has its own accounts. Here each browser gets one, with a session cookie.
const sessions = new Map()

function accountOf(request, response) {
  let session = request.headers.cookie?.match(/\bdice_session=([\w-]+)/)?.[1]
  if (!sessions.has(session)) {
    session = randomUUID()
    sessions.set(session, { playerId: randomUUID(), nickname: `Roller ${sessions.size + 1}` })
    response.setHeader('Set-Cookie', `dice_session=${session}; HttpOnly; SameSite=Lax`)
  }
  return sessions.get(session)
}

const routes = {
  'GET /'(request, response) {
    accountOf(request, response)
    response.setHeader('Content-Type', 'text/html')
    return page
  },

  // The SDK asks again whenever it reconnects, so a token can be short-lived.
  'POST /token'(request, response) {
    const { playerId, nickname } = accountOf(request, response)
    return new SignJWT({ name: nickname }).setProtectedHeader({ alg: 'HS256' }).setSubject(playerId).setExpirationTime('10m').sign(tokenSecret)
  },

  // The score is decided here, where a player cannot change it.
  async 'POST /roll'(request, response) {
    const score = randomInt(1, 101)
    const row = await pulseboard('POST', '/api/boards/dice/scores', { ...accountOf(request, response), score })
    return `You rolled ${score}. Your best ranks #${row.rank}.`
  },

  // The signature covers the raw body. An event can arrive twice: skip a repeated webhook-id where that matters.
  async 'POST /webhook'(request) {
    const { type, data } = webhook.verify(await text(request), request.headers)
    if (type === 'record.set') console.log(`New record: ${data.score} by ${data.nickname}`)
  },
}

await pulseboard('PUT', '/api/boards/dice', { operator: 'best', source: 'backend' })

const server = createServer(async (request, response) => {
  const route = routes[`${request.method} ${request.url}`]
  if (!route) return response.writeHead(404).end()
  try {
    response.end(await route(request, response))
  } catch (error) {
    console.error(error.message)
    response.writeHead(error instanceof WebhookVerificationError ? 401 : 500).end()
  }
})
server.listen(PORT, '127.0.0.1', () => console.log(`Roll the dice at http://127.0.0.1:${server.address().port}`))
