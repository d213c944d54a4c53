import type { GameEvent } from '../game/game'
import type { Hero } from '../game/hero'
import { type Brush, INK, PAPER } from './brush'
import { charmOf } from './sprites'

const LIFE_MS = 600
const SHAKE_MS = 280

interface Effect {
  x: number
  y: number
  ageMs: number
  color: string
  /** How far its specks fly. */
  spread: number
  label?: string
}

/** Bursts, floating points and the jolt of a hit. None of it affects play. */
export class Effects {
  private effects: Effect[] = []
  private shakeMs = 0

  get shake(): number {
    return (Math.sin(this.shakeMs / 14) * this.shakeMs) / 45
  }

  add(event: GameEvent, hero: Hero): void {
    const burst = (color: string, spread: number, y: number, label?: string) => this.effects.push({ x: hero.x, y, ageMs: 0, color, spread, label })
    if (event.type === 'collect') burst(charmOf(event.pickup.kind).color, 45, event.pickup.y, `+${event.pickup.score}`)
    else if (event.type === 'hit') burst('#ff4d6d', 80, hero.middle)
    else if (event.type === 'stage' || event.type === 'finish') burst(PAPER, 150, hero.middle)
    else burst(PAPER, 20, hero.y)
    if (event.type === 'hit') this.shakeMs = SHAKE_MS
  }

  age(ms: number): void {
    this.shakeMs = Math.max(0, this.shakeMs - ms)
    this.effects = this.effects.filter((effect) => (effect.ageMs += ms) < LIFE_MS)
  }

  paint(brush: Brush, heroX: number): void {
    const { canvas, view } = brush
    for (const { x, y, ageMs, color, spread, label } of this.effects) {
      const left = 1 - ageMs / LIFE_MS
      const flown = spread * (1 - left ** 3)
      for (let angle = x; angle < x + 6; angle += 0.75) {
        brush.oval(color, x - view.left + flown * Math.cos(angle), -y + flown * Math.sin(angle), (1.5 + spread / 30) * left)
      }
      if (!label) continue
      brush.at(heroX, -y - 30 - flown / 2, () => {
        Object.assign(canvas, { font: '800 18px system-ui', textAlign: 'center', globalAlpha: Math.min(1, 2 * left), fillStyle: color, strokeStyle: INK, lineWidth: 4 })
        canvas.strokeText(label, 0, 0)
        canvas.fillText(label, 0, 0)
      })
    }
  }
}
