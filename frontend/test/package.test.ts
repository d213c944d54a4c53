import { execFileSync } from 'node:child_process'
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'

const frontend = join(import.meta.dirname, '..')

const GAME = `
import { connect, PulseboardError, type Board } from 'pulseboard'

const client = connect({ url: 'https://scores.example' })
client.watch('live', (board: Board) => (document.title = board.ranks[0].nickname))
client.on('record', ({ score }) => score.toFixed())
client.join('mia').catch((error) => error instanceof PulseboardError && error.code === 'nickname_taken')
// @ts-expect-error There is no such event.
client.on('recrod', () => {})
`

test('sdk.js is at most 6 KB gzipped', () => {
  expect(gzipSync(readFileSync(join(frontend, 'dist/sdk.js'))).length).toBeLessThanOrEqual(6_000)
})

test('the packed SDK installs alone into an empty Vite project, type-checks and builds', { timeout: 120_000 }, () => {
  const project = mkdtempSync(join(tmpdir(), 'pulseboard-package-'))
  onTestFinished(() => rmSync(project, { recursive: true }))
  const run = (command: string, ...args: string[]) => execFileSync(command, args, { cwd: project, encoding: 'utf8', stdio: 'pipe' })
  const tool = (name: string) => join(frontend, 'node_modules/.bin', name)
  writeFileSync(join(project, 'package.json'), '{"private": true, "type": "module"}')
  writeFileSync(join(project, 'index.html'), '<script type="module" src="/game.ts"></script>')
  writeFileSync(join(project, 'game.ts'), GAME)

  const tarball = run('npm', 'pack', '--silent', frontend).trim()
  run('npm', 'install', '--offline', '--no-audit', `./${tarball}`)
  expect(readdirSync(join(project, 'node_modules')).sort()).toEqual(['.package-lock.json', 'pulseboard'])
  run(tool('tsc'), '--noEmit', '--strict', '--target', 'es2022', '--module', 'nodenext', 'game.ts')
  run(tool('vite'), 'build')

  const [bundle] = readdirSync(join(project, 'dist/assets'))
  expect(readFileSync(join(project, 'dist/assets', bundle!), 'utf8')).toContain('pulseboard-board')
  // A framework that renders on the server imports it with no DOM.
  expect(run('node', '--input-type=module', '--eval', 'console.log(typeof (await import("pulseboard")).connect)')).toBe('function\n')
})
