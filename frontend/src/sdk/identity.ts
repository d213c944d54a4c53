export interface Guest {
  playerId: string
  nickname: string
  token: string
}

/** The guest this browser plays as: in localStorage for all tabs, and in memory in case that is refused or cleared. */
export class Identity {
  readonly #key: string
  #last?: Guest
  #unsaved = false

  constructor(serverUrl: string) {
    this.#key = `pulseboard:${serverUrl}`
  }

  get guest(): Guest | undefined {
    try {
      // A forgotten guest is saved as "null", so a missing entry means that the page cleared its storage.
      const saved = !this.#unsaved && localStorage.getItem(this.#key)
      if (saved) this.#last = JSON.parse(saved) ?? undefined
      return this.#last
    } catch {
      return this.#last
    }
  }

  set guest(guest: Guest | undefined) {
    this.#last = guest
    try {
      localStorage.setItem(this.#key, JSON.stringify(guest ?? null))
      this.#unsaved = false
    } catch {
      this.#unsaved = !!guest
    }
  }
}
