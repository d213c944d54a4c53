import { defineConfig } from '@playwright/test'
import which from 'which'

export default defineConfig({
  testDir: 'e2e',
  globalSetup: './e2e/support/build.ts',
  forbidOnly: true,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  use: {
    locale: 'en-US',
    launchOptions: { executablePath: which.sync(process.env.CHROMIUM ?? 'chromium') },
  },
})
