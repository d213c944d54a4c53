import { computed, onScopeDispose, shallowRef, toValue, watchEffect, type MaybeRefOrGetter } from 'vue'
import { connect, type Board, type GameInfo, type PulseboardError } from '../sdk'
import { paced } from './paced'

/** A busy board changes a hundred times a second, which is more than a phone can lay out. */
const REPAINT_MS = 100

/** The pages sit side by side at the server's root, whatever prefix a proxy gives it. */
export const client = connect({ url: new URL('.', location.href).href })

export const status = shallowRef(client.status)
export const player = shallowRef(client.player)
export const idle = shallowRef(client.idle)
export const info = shallowRef<GameInfo>()
/** True until a saved guest has been welcomed back or found missing, so that the join form does not flash. */
export const resuming = shallowRef(true)
/** The newest error that no part of the page was waiting for. */
export const problem = shallowRef<PulseboardError>()
/** The server's clock, ticking. */
export const now = shallowRef(client.now())

client.on('player', (value) => {
  player.value = value
  if (value) problem.value = undefined
})
client.on('idle', (value) => (idle.value = value))
client.on('error', (error) => (problem.value = error))
client.on('status', (value) => {
  status.value = value
  if (value === 'connected' && !info.value) loadInfo()
})
client
  .resume()
  .catch((error) => (problem.value = error))
  .finally(() => (resuming.value = false))
loadInfo()
setInterval(() => (now.value = client.now()), 500)

function loadInfo(): void {
  // A failure needs no message of its own: the connection's state is on screen, and this is asked again.
  client.api.game().then((value) => (info.value = value), console.warn)
}

/** Watches a board for as long as the calling component lives. */
export function useBoard(name: MaybeRefOrGetter<string>) {
  const state = shallowRef<{ board?: Board; error?: PulseboardError }>({})
  watchEffect((onCleanup) => {
    state.value = {}
    const show = paced((newest: typeof state.value) => (state.value = newest), REPAINT_MS)
    onCleanup(show.cancel)
    onCleanup(client.watch(toValue(name), (board) => show.offer({ board }), (error) => show.offer({ error })))
  })
  return { board: computed(() => state.value.board), error: computed(() => state.value.error) }
}

/** The number online; undefined while it is unknown, or private. */
export function useOnlineCount() {
  const count = shallowRef<number>()
  onScopeDispose(
    client.watchOnline(
      (online) => (count.value = online.count),
      () => (count.value = undefined),
    ),
  )
  return count
}
