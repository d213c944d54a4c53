import { onScopeDispose } from 'vue'
import type { Move } from './game/hero'
import { game, pause, phase, resume } from './run'

// By position, so that they work on any layout and with an input method switched on.
const MOVE_KEYS: Record<string, Move> = { Space: 'jump', ArrowUp: 'jump', KeyW: 'jump', ArrowDown: 'slide', KeyS: 'slide' }
const PAUSE_KEYS = ['KeyP', 'Escape']

export function tap(move: Move): void {
  if (phase.value === 'playing') game.value.hero.press(move)
}

export function hold(move: Move): void {
  tap(move)
  if (move === 'slide' && phase.value === 'playing') game.value.hero.holdingSlide = true
}

export function release(move: Move): void {
  if (move === 'slide') game.value.hero.holdingSlide = false
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return
  const move = MOVE_KEYS[event.code]
  if (move && (phase.value === 'playing' || phase.value === 'checking')) {
    event.preventDefault()
    if (!event.repeat) hold(move)
  } else if (PAUSE_KEYS.includes(event.code) && !event.repeat) {
    if (phase.value === 'paused') resume()
    else pause()
  }
}

function onKeyUp(event: KeyboardEvent): void {
  const move = MOVE_KEYS[event.code]
  if (move) release(move)
}

/** Listens to the keyboard, and pauses when the player looks away, for as long as the calling component lives. */
export function useWindowControls(): void {
  const lifetime = new AbortController()
  const { signal } = lifetime
  addEventListener('keydown', onKeyDown, { signal })
  addEventListener('keyup', onKeyUp, { signal })
  addEventListener('blur', pause, { signal })
  document.addEventListener('visibilitychange', pause, { signal })
  onScopeDispose(() => lifetime.abort())
}
