import { defineElements } from './elements.js'

export { Api, type BoardQuery, type RequestOptions } from './api.js'
export { connect, Pulseboard, type Events, type Options } from './client.js'
export { PulseboardError, type ErrorCode } from './error.js'
export type * from './types.js'

// A framework that renders on the server imports this module where there is no DOM.
if (globalThis.customElements) defineElements()
