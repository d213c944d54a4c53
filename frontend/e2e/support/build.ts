import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** Global set-up: builds the server once, with the pages that are in dist/ now. */
export default function buildServer(): () => void {
  const folder = mkdtempSync(join(tmpdir(), 'pulseboard-build-'))
  process.env.SERVER_BINARY = join(folder, 'pulseboard')
  execFileSync('go', ['build', '-o', process.env.SERVER_BINARY, '.'], { cwd: join(import.meta.dirname, '../../..'), stdio: 'inherit' })
  return () => rmSync(folder, { recursive: true })
}
