import { request, type IncomingMessage } from 'node:http'
import { connect } from 'node:net'
import type { Duplex } from 'node:stream'
import { Site } from './site'

/** A reverse proxy that mounts a server under a path prefix, over a network that can fail silently. */
export class Proxy extends Site {
  readonly #prefix: string
  readonly #tunnels: Duplex[] = []
  #down = false

  constructor(target: string, prefix = '') {
    super()
    this.#prefix = prefix
    const { hostname: host, port } = new URL(target)
    const pathOf = ({ url }: IncomingMessage) => (!this.#down && url!.startsWith(`${prefix}/`) ? url!.slice(prefix.length) : undefined)

    this.server.on('request', (incoming, outgoing) => {
      const path = pathOf(incoming)
      if (!path) return outgoing.writeHead(502).end()
      const forwarded = request({ host, port, path, method: incoming.method, headers: incoming.headers }, (reply) =>
        reply.pipe(outgoing.writeHead(reply.statusCode!, reply.headers)),
      )
      incoming.pipe(forwarded.on('error', () => outgoing.destroy()))
    })

    this.server.on('upgrade', (incoming, browser) => {
      const path = pathOf(incoming)
      if (!path) return browser.destroy()
      const upstream = connect(Number(port), host)
      const headers = Object.entries(incoming.headers).map(([name, value]) => `${name}: ${value}\r\n`)
      upstream.write(`GET ${path} HTTP/1.1\r\n${headers.join('')}\r\n`)
      for (const end of [browser, upstream]) this.#tunnels.push(end.on('error', () => end.destroy()))
      browser.pipe(upstream).pipe(browser)
    })
  }

  override async start(): Promise<string> {
    return `${await super.start()}${this.#prefix}/`
  }

  /** Open sockets go silent for good, and neither end is told. */
  cut(): void {
    this.#down = true
    for (const end of this.#tunnels) end.unpipe()
  }

  restore(): void {
    this.#down = false
  }

  override [Symbol.dispose](): void {
    for (const end of this.#tunnels) end.destroy()
    super[Symbol.dispose]()
  }
}
