import { once } from 'node:events'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'

/** A web server on an origin of its own, for `using`. */
export class Site {
  protected readonly server

  constructor(respond?: RequestListener) {
    this.server = createServer(respond)
  }

  /** Gives the origin. */
  async start(): Promise<string> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening')
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`
  }

  [Symbol.dispose](): void {
    this.server.close().closeAllConnections()
  }
}
