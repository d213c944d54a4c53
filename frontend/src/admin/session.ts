import { computed, ref, watch } from 'vue'
import { PulseboardError } from '../sdk/error'
import { AdminApi } from './api'

const STORAGE_NAME = `pulseboard-admin-key:${location.pathname}`

const key = ref<string>()
try {
  // Session storage outlives a reload, but not the tab.
  key.value = sessionStorage.getItem(STORAGE_NAME) ?? undefined
  watch(key, (kept) => (kept ? sessionStorage.setItem(STORAGE_NAME, kept) : sessionStorage.removeItem(STORAGE_NAME)))
} catch {
  // Where storage is blocked, the key lasts as long as the page.
}

export const signedIn = computed(() => key.value !== undefined)
/** Set when the server stops taking a key that it took before. */
export const keyRevoked = ref(false)

export const api = new AdminApi(
  () => key.value,
  () => {
    keyRevoked.value ||= signedIn.value
    signOut()
  },
)

/** Takes the key alone, or as `pulseboard keys` prints it. */
export async function signIn(typed: string): Promise<void> {
  const candidate = typed.match(/PULSEBOARD_ADMIN_KEY=(\S+)/)?.[1] ?? typed.trim()
  keyRevoked.value = false
  // fetch refuses such a header itself, which would read as a network fault.
  if (/[^ -~]/.test(candidate)) throw new PulseboardError('unauthorized', 'The admin key is ASCII.')
  await new AdminApi(() => candidate).status()
  key.value = candidate
}

export function signOut(): void {
  key.value = undefined
}
