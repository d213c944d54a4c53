import { preference } from '../ui/preferences'
import type { GameEvent } from './game/game'

export const sound = preference<'on' | 'off'>('sound', ['on', 'off'], () => 'on')

interface Note {
  hertz: number
  /** The pitch that it slides to. */
  toHertz?: number
  seconds: number
  wave?: OscillatorType
}

const pentatonic = (step: number) => 523 * 2 ** (Math.floor((step * 12) / 5) / 12)
const arpeggio = (...steps: number[]): Note[] => steps.map((step) => ({ hertz: pentatonic(step), seconds: 0.09 }))

const tunes: Record<Exclude<GameEvent['type'], 'collect'>, Note[]> = {
  jump: [{ hertz: 280, toHertz: 520, seconds: 0.12 }],
  flip: [{ hertz: 420, toHertz: 800, seconds: 0.12 }],
  spring: [{ hertz: 160, toHertz: 900, seconds: 0.3 }],
  land: [{ hertz: 110, toHertz: 70, seconds: 0.05 }],
  hit: [{ hertz: 220, toHertz: 50, seconds: 0.3, wave: 'sawtooth' }],
  stage: arpeggio(0, 2, 3, 5),
  finish: arpeggio(0, 2, 3, 5, 3, 5, 7, 10),
}

let audio: AudioContext | undefined

/** Browsers let sound begin only while they handle a click or a key. */
export function wakeAudio(): void {
  audio ??= new AudioContext()
  void audio.resume()
}

export function playSound(event: GameEvent): void {
  if (audio?.state !== 'running' || sound.value === 'off') return
  // Items sound by their number, so collecting them all plays a rising scale.
  const tune = event.type === 'collect' ? arpeggio(event.pickup.id % 6, (event.pickup.id % 6) + 2) : tunes[event.type]
  let start = audio.currentTime
  for (const { hertz, toHertz = hertz, seconds, wave = 'triangle' } of tune) {
    const end = start + seconds
    const oscillator = new OscillatorNode(audio, { type: wave })
    const volume = new GainNode(audio)
    oscillator.frequency.setValueAtTime(hertz, start).exponentialRampToValueAtTime(toHertz, end)
    volume.gain.setValueAtTime(0.09, start).linearRampToValueAtTime(0, end)
    oscillator.connect(volume).connect(audio.destination)
    oscillator.start(start)
    oscillator.stop(end)
    start = end
  }
}
