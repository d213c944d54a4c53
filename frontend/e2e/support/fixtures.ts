import { AxeBuilder } from '@axe-core/playwright'
import { test as base, expect, type BrowserContext, type BrowserContextOptions, type Page } from '@playwright/test'
import { Server } from './server'

export { expect }

export const phone = { viewport: { width: 360, height: 720 }, hasTouch: true, isMobile: true }
export const desktop = { viewport: { width: 1280, height: 800 } }

interface Fixtures {
  /** Starts a server with these flags. It is removed after the test. */
  serve: (...flags: string[]) => Promise<Server>
  /** Opens a URL in a browser of its own. An uncaught error or a CSP violation there fails the test. */
  visit: (url: string, options?: BrowserContextOptions) => Promise<Page>
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
  serve: async ({}, use) => {
    const servers: Server[] = []
    await use((...flags) => {
      const server = new Server(flags)
      servers.push(server)
      return server.start()
    })
    await Promise.all(servers.map((server) => server.remove()))
  },

  visit: async ({ browser }, use) => {
    const contexts: BrowserContext[] = []
    const faults: string[] = []
    await use(async (url, options = desktop) => {
      const context = await browser.newContext(options)
      contexts.push(context)
      context.on('weberror', (error) => faults.push(String(error.error())))
      context.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()))
      const page = await context.newPage()
      await page.goto(url)
      return page
    })
    await Promise.all(contexts.map((context) => context.close()))
    expect(faults).toEqual([])
  },
})

export async function joinAs(page: Page, nickname: string): Promise<void> {
  const field = page.getByRole('textbox', { name: 'Nickname' })
  await field.fill(nickname)
  await field.press('Enter')
  await expect(field).toBeHidden()
}

export async function expectAccessible(page: Page): Promise<void> {
  async function findings(): Promise<string[]> {
    await page.waitForFunction(() => document.getAnimations().every((animation) => animation.effect?.getTiming().iterations === Infinity || animation.playState !== 'running'))
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze()
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`))
  }
  // Contrast is measured on what is drawn, and a push can start a fade at any moment. A real finding stays.
  await expect.poll(findings).toEqual([])
}

export async function expectNoSidewaysScroll(page: Page): Promise<void> {
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(page.viewportSize()!.width)
}
