/** The server's error codes, and two of the SDK's own: `offline` and `closed`. */
export type ErrorCode =
  | 'bad_message'
  | 'unknown_type'
  | 'version_mismatch'
  | 'not_joined'
  | 'nickname_invalid'
  | 'nickname_taken'
  | 'token_invalid'
  | 'unauthorized'
  | 'forbidden'
  | 'not_found'
  | 'conflict'
  | 'rate_limited'
  | 'score_out_of_range'
  | 'score_rejected'
  | 'banned'
  | 'unavailable'
  | 'offline'
  | 'closed'

export class PulseboardError extends Error {
  override name = 'PulseboardError'

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options)
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): boolean {
  return error instanceof PulseboardError && codes.includes(error.code)
}
