// Plays both games on a phone-sized Chromium, and prints each page's first paint and frame rate as JSON.
// Usage: node phone.mjs ORIGIN MILLISECONDS throttled|free
import { createRequire } from 'node:module'
import { setTimeout as sleep } from 'node:timers/promises'

const require = createRequire(new URL('../../frontend/', import.meta.url))
const { chromium, devices } = require('playwright-core')
const which = require('which')

const [origin, playMs, mode] = process.argv.slice(2)

// Lighthouse's mid-range phone on slow 4G.
const CPU_SLOWDOWN = 4
const NETWORK = { offline: false, latency: 150, downloadThroughput: 1_600_000 / 8, uploadThroughput: 750_000 / 8 }

const TAP_EVERY_MS = 200

/** Each game's way to start, and the button that is tapped while frames are counted. */
const games = [
  { name: 'click', path: '/', pad: (page) => page.locator('.pad button') },
  { name: 'runner', path: '/runner', start: 'Start run', pad: (page) => page.getByRole('button', { name: 'Jump' }) },
]

async function measure(browser, game) {
  const page = await browser.newPage({ ...devices['Pixel 7'], locale: 'en-US' })
  const devtools = await page.context().newCDPSession(page)
  if (mode === 'throttled') {
    await devtools.send('Emulation.setCPUThrottlingRate', { rate: CPU_SLOWDOWN })
    await devtools.send('Network.enable')
    await devtools.send('Network.emulateNetworkConditions', NETWORK)
  }
  await page.goto(origin + game.path)
  const firstPaintMs = await page.evaluate(firstContentfulPaint)

  const nickname = page.getByRole('textbox')
  await nickname.fill(`${game.name} ${mode}`)
  await nickname.press('Enter')
  await nickname.waitFor({ state: 'detached' })
  if (game.start) {
    await page.getByRole('button', { name: game.start }).tap()
    await page.getByRole('button', { name: 'Pause' }).waitFor()
  }

  const pad = await game.pad(page).boundingBox()
  const [framesPerSecond] = await Promise.all([page.evaluate(countFrames, Number(playMs)), keepTapping(page, pad)])
  await page.close()
  return { name: game.name, firstPaintMs, framesPerSecond }
}

async function keepTapping(page, { x, y, width, height }) {
  for (const end = Date.now() + Number(playMs); Date.now() < end; ) {
    await Promise.all([page.touchscreen.tap(x + width / 2, y + height / 2), sleep(TAP_EVERY_MS)])
  }
}

function firstContentfulPaint() {
  return new Promise((resolve) => {
    new PerformanceObserver((paints) => {
      const [paint] = paints.getEntriesByName('first-contentful-paint')
      if (paint) resolve(paint.startTime)
    }).observe({ type: 'paint', buffered: true })
  })
}

async function countFrames(spanMs) {
  const start = await new Promise(requestAnimationFrame)
  for (let frames = 1; ; frames++) {
    const elapsed = (await new Promise(requestAnimationFrame)) - start
    if (elapsed >= spanMs) return (frames * 1000) / elapsed
  }
}

const browser = await chromium.launch({ executablePath: which.sync(process.env.CHROMIUM ?? 'chromium') })
try {
  const results = []
  for (const game of games) results.push(await measure(browser, game))
  console.log(JSON.stringify(results))
} finally {
  await browser.close()
}
