export interface Guest {
  playerId: string
  nickname: string
  token: string
}

/** The guest this browser plays as: in localStorage for all tabs, or in memory where that is refused. */
export class Identity {
  readonly #key: string
  #unsaved?: Guest

  constructor(serverUrl: string) {
    this.#key = `pulseboard:${serverUrl}`
  }

  get guest(): Guest | undefined {
    try {
      return this.#unsaved ?? JSON.parse(localStorage.getItem(this.#key)!) ?? undefined
    } catch {
      return undefined
    }
  }

  set guest(guest: Guest | undefined) {
    try {
      localStorage.setItem(this.#key, JSON.stringify(guest ?? null))
      this.#unsaved = undefined
    } catch {
      this.#unsaved = guest
    }
  }
}
