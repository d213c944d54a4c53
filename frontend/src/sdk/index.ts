export { PulseboardError, type ErrorCode } from './error.js'
