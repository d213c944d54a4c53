import { shallowRef } from 'vue'

/** The part of the address from `#` on. */
export const hash = shallowRef(location.hash)
addEventListener('hashchange', () => (hash.value = location.hash))
