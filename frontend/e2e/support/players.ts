import { expect, type Page } from '@playwright/test'
import type { Pulseboard } from '../../src/sdk'
import type { Server } from './server'

declare global {
  interface Window {
    client: Pulseboard
  }
}

export const pad = (page: Page) => page.getByRole('button', { name: /^Tap/ })

export async function tap(page: Page, times: number): Promise<void> {
  const { x, y, width, height } = (await pad(page).boundingBox())!
  const device = (await page.evaluate(() => navigator.maxTouchPoints)) ? page.touchscreen.tap.bind(page.touchscreen) : page.mouse.click.bind(page.mouse)
  for (let count = 0; count < times; count++) await device(x + width / 2, y + height / 2)
}

/** The rows on screen, each as "nickname score". */
export function shownRows(page: Page): Promise<string[]> {
  return page
    .getByRole('listitem')
    .evaluateAll((rows) => rows.map((row) => `${row.querySelector('bdi')!.textContent} ${row.querySelector('.score, [part=score]')!.lastChild!.textContent}`))
}

export async function expectRows(page: Page, ...rows: string[]): Promise<void> {
  await expect.poll(() => shownRows(page)).toEqual(rows)
}

/** Submits as the game's backend, one after the other. A player's id is their nickname. */
export async function submitAll(server: Server, board: string, scores: [nickname: string, score: number][]): Promise<void> {
  for (const [nickname, score] of scores) await server.admin('POST', `api/boards/${board}/scores`, { playerId: nickname, nickname, score })
}

/** Gives a page `window.client`, from the served /sdk.js. */
export async function loadSdk(page: Page, server: Server): Promise<void> {
  await page.evaluate(async (path) => void (window.client = (await import(path)).connect()), `${server.url}/sdk.js`)
}

/** Has guests join and click from this page, each on a socket of their own. They stay online. */
export async function addCrowd(page: Page, clicksByNickname: [nickname: string, clicks: number][]): Promise<void> {
  await page.evaluate(async (crowd) => {
    for (const [nickname, clicks] of crowd) {
      const socket = new WebSocket(new URL('/ws', location.href))
      const send = (type: string) => socket.send(JSON.stringify({ type, nickname }))
      socket.onopen = () => ['NewUser', ...Array<string>(clicks).fill('UserClick')].forEach(send)
      await new Promise((resolve, reject) => {
        socket.onmessage = ({ data }) => {
          const { type, score, message } = JSON.parse(data)
          if (type === 'Ping') send('Heartbeat')
          if (type === 'Error') reject(new Error(message))
          if (type === 'Standing' && score === clicks) resolve(undefined)
        }
      })
    }
  }, clicksByNickname)
}
