import type { Hero, Move } from '../game/hero'
import type { Pickup } from '../game/track'
import { type Brush, INK, PAPER } from './brush'

const SCARF = '#ff4d6d'
const GOLD = '#ffd84a'

/** Draws the hero with the origin between its feet. */
export function paintHero(brush: Brush, hero: Hero, hurt: boolean): void {
  const { canvas } = brush
  const stride = hero.x / 13
  if (hero.sliding) canvas.scale(1.3, 0.52)
  else if (hero.grounded) canvas.translate(0, -2 * Math.abs(Math.sin(stride)))
  else canvas.scale(1 - Math.abs(hero.rise) / 7, 1 + Math.abs(hero.rise) / 7)

  canvas.translate(0, -21)
  if (hero.jumpsLeft === 0 && hero.rise > 0) canvas.rotate(-hero.rise * 9)

  for (const phase of [stride, stride + Math.PI]) {
    const swing = hero.grounded && !hero.sliding ? phase : phase - stride + 0.9
    brush.oval(SCARF, 9 * Math.cos(swing), 17 + Math.min(0, 5 * Math.sin(swing)), 6, 4).outline()
  }
  const tail = [0, 1, 2, 3].map((i): [number, number] => [-11 - i * 7, 5 + i * (hero.rise * 5 + Math.sin(stride - i * 1.4) * 1.2)])
  brush.line(INK, 8, tail)
  brush.line(SCARF, 4.5, tail)
  brush.line(INK, 2, [[0, -15], [-4, -23]])
  brush.oval(GOLD, -4, -24, 3.5).outline()
  brush.box(PAPER, -14, -16, 28, 30, 12).outline()
  brush.box(SCARF, -15, 3, 30, 6, 3).outline()
  for (const x of [1, 9]) brush.oval(INK, x, -6, hurt ? 3 : 2, hurt ? 1 : 3.5)
}

function star(points: number, outer: number, inner: number): [number, number][] {
  return Array.from({ length: 2 * points }, (_, i) => {
    const radius = i % 2 ? inner : outer
    return [radius * Math.sin((i * Math.PI) / points), -radius * Math.cos((i * Math.PI) / points)]
  })
}

const heart = Array.from({ length: 28 }, (_, i): [number, number] => {
  const angle = (i * Math.PI) / 14
  return [14 * Math.sin(angle) ** 3, -11.5 * Math.cos(angle) + 4.4 * Math.cos(2 * angle) + 1.8 * Math.cos(3 * angle) + 0.9 * Math.cos(4 * angle) - 2]
})

interface Charm {
  color: string
  points: [number, number][]
}

const spark: Charm = { color: GOLD, points: star(4, 12, 5) }
const charms = new Map<string, Charm>([
  ['gem', { color: '#5ce8ff', points: [[-13, -4], [-7, -11], [7, -11], [13, -4], [0, 13]] }],
  ['star', { color: '#fff3a0', points: star(5, 19, 9) }],
  ['heart', { color: SCARF, points: heart }],
])

/** A kind that an operator's own rules invent looks like a spark. */
export function charmOf(kind: string): Charm {
  return charms.get(kind) ?? spark
}

export function paintPickup(brush: Brush, pickup: Pickup): void {
  const { color, points } = charmOf(pickup.kind)
  const sway = Math.sin(brush.view.clockMs / 220 + pickup.id)
  brush.at(pickup.x - brush.view.left, -pickup.y - 4 + 2 * sway, () => {
    brush.glow(color, 0, 0, 28)
    brush.canvas.rotate(sway / 6)
    brush.polygon(color, points).outline()
    brush.oval('#ffffffcc', -2.5, -3.5, 2.2)
  })
}

/** A sign in the ground that teaches a move without words. */
export function paintCue(brush: Brush, move: Move): void {
  const tip = move === 'jump' ? -4 : 4
  brush.oval(PAPER, 0, 0, 12).outline()
  brush.line(INK, 3, [[-6, -tip * 0.7], [0, tip], [6, -tip * 0.7]])
}
