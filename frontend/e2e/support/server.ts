import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { SignJWT } from 'jose'
import { Api } from '../../src/sdk/api'

export const ADMIN_KEY = 'admin-key-for-the-browser-tests-only'
export const TOKEN_SECRET = 'token-secret-for-the-browser-tests-only'

/** A token as a game's backend would sign it. */
export function signToken(playerId: string, name = playerId): Promise<string> {
  return new SignJWT({ name }).setProtectedHeader({ alg: 'HS256' }).setSubject(playerId).setExpirationTime('1h').sign(Buffer.from(TOKEN_SECRET))
}

/** Runs a program until `stopProgram`, and gives the first URL that it prints. */
export async function startProgram(command: string, args: string[], env = {}): Promise<{ child: ChildProcess; url: string }> {
  const child = spawn(command, args, { env: { ...process.env, ...env } })
  let log = ''
  child.stderr.on('data', (chunk) => (log += chunk))
  const closed = once(child, 'close')
  for await (const line of createInterface(child.stdout)) {
    const url = line.match(/http:\/\/\S+/)?.[0]
    if (url) return { child, url }
  }
  await closed
  throw new Error(`${command} did not start:\n${log}`)
}

export async function stopProgram(child: ChildProcess): Promise<void> {
  if (child.kill()) await once(child, 'exit')
}

/** The built binary on a free port, with a private Redis in a temporary folder. */
export class Server {
  /** With no slash at the end. */
  url = ''
  readonly #flags: string[]
  readonly #dataDir = mkdtempSync(join(tmpdir(), 'pulseboard-data-'))
  #child?: ChildProcess

  constructor(flags: string[] = []) {
    this.#flags = flags
  }

  /** After `stop`, starts again on the same port and data. */
  async start(...moreFlags: string[]): Promise<this> {
    const { child, url } = await startProgram(process.env.SERVER_BINARY!, [
      `--listen=${this.url ? new URL(this.url).host : '127.0.0.1:0'}`,
      `--data-dir=${this.#dataDir}`,
      `--admin-key=${ADMIN_KEY}`,
      `--token-secret=${TOKEN_SECRET}`,
      ...this.#flags,
      ...moreFlags,
    ])
    this.#child = child
    this.url = url
    return this
  }

  async stop(): Promise<void> {
    if (this.#child) await stopProgram(this.#child)
  }

  async remove(): Promise<void> {
    await this.stop()
    rmSync(this.#dataDir, { recursive: true })
  }

  /** An HTTP request with the admin key, by a path such as `api/boards/live`. */
  admin<Reply>(method: string, path: string, body?: unknown): Promise<Reply> {
    return new Api(this.url, () => ADMIN_KEY).request(method, path, { body })
  }
}
