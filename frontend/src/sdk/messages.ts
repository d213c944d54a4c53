import type { RankUpdate } from './changes.js'
import type { ErrorCode } from './error.js'
import type { NewRecord, Online, Standing } from './types.js'

export interface ClientMessage {
  type: string
  [field: string]: unknown
}

/** What the server pushes. Replies to requests are typed where they are asked for. */
export type ServerMessage = { id?: number } & (
  | ({ type: 'RankUpdate' } & RankUpdate)
  | ({ type: 'Standing' } & Standing)
  | ({ type: 'OnlineUpdate' } & Online)
  | ({ type: 'NewRecord' } & NewRecord)
  | { type: 'Ping' }
  | { type: 'Time'; at: string }
  | { type: 'Error'; code: ErrorCode; message: string; board?: string }
)
