import type { Obstacle, ObstacleKind } from '../game/hero'
import { type Brush, INK, PAPER } from './brush'
import type { Look } from './looks'

/** An obstacle's box, with the origin on the ground under its left edge. */
interface Shape {
  width: number
  top: number
  bottom: number
  /** From 1 when far off to 0 when it has taken its place, which is well before the hero gets there. */
  arriving: number
}

const painters: Record<ObstacleKind, (brush: Brush, shape: Shape, look: Look) => void> = {
  spikes(brush, { width, top }, look) {
    const count = Math.round(width / 17)
    const each = width / count
    for (let x = 0, i = 0; i < count; i++, x += each) {
      brush.polygon(look.hazard, [[x, 0], [x + each / 2, top - 5], [x + each, 0]]).outline()
      brush.polygon('#00000030', [[x + each / 2, 0], [x + each / 2, top - 5], [x + each, 0]])
    }
  },

  pit(brush, { width }, look) {
    const { below, clockMs } = brush.view
    const count = Math.round(width / 8)
    const waves = Array.from({ length: count + 1 }, (_, i): [number, number] => [(i * width) / count, -3 + 2.5 * Math.sin(i + clockMs / 160)])
    brush.box(brush.fade(`${look.liquid}00`, -30, `${look.liquid}77`, 0), 0, -30, width, 30)
    brush.polygon(look.liquid, [...waves, [width - 10, below * 0.7], [10, below * 0.7]]).outline()
    brush.line(PAPER, 2, waves)
  },

  tower(brush, { width, top }, look) {
    for (let y = top + 26; y < -10; y += 24) brush.polygon(PAPER, [[-7, y], [width / 2, y - 12], [width + 7, y], [width / 2, y + 12]]).outline()
    brush.polygon(look.hazard, [[0, 0], [0, top + 14], [width / 2, top - 8], [width, top + 14], [width, 0]]).outline()
    brush.polygon('#00000030', [[width / 2, 0], [width / 2, top - 8], [width, top + 14], [width, 0]])
  },

  geyser(brush, { width, top, arriving }, look) {
    const y = (top - 8) * (1 - arriving * 0.85)
    const flicker = 3 * Math.sin(brush.view.clockMs / 70)
    const flame = (color: string, inset: number, tip: number) =>
      brush.polygon(color, [[inset, 0], [inset - 3, tip * 0.7], [width * 0.3, tip * 0.62], [width / 2 + flicker, tip], [width * 0.7, tip * 0.66], [width - inset + 3, tip * 0.78], [width - inset, 0]])
    brush.glow(look.liquid, width / 2, y / 2, 55)
    flame(look.liquid, 0, y).outline()
    flame('#ffe27a', width / 4, y * 0.62)
    brush.box(look.block, -6, -6, width + 12, 8, 3).outline()
  },

  meteor(brush, { width, top, arriving }, look) {
    brush.oval(`${look.hazard}aa`, width / 2, 2, width * 0.7, 4)
    brush.at(arriving * 90, -arriving * 260, () => {
      brush.polygon(`${look.hazard}66`, [[0, top / 2], [width / 2 + arriving * 80, top / 2 - arriving * 230], [width, top / 2]])
      brush.polygon(look.hazard, [[3, 0], [-3, top * 0.5], [width * 0.25, top - 2], [width * 0.7, top - 4], [width + 3, top * 0.55], [width - 2, 0]]).outline()
      brush.oval('#00000038', width * 0.35, top * 0.62, 6).oval('#00000038', width * 0.7, top * 0.3, 4)
    })
  },

  flyer(brush, { width, top, bottom, arriving }, look) {
    const flap = 11 * Math.sin(brush.view.clockMs / 80 + top)
    brush.at(width / 2 + arriving * 50, (top + bottom) / 2, () => {
      const half = width / 2
      brush.polygon(PAPER, [[3 - half, -4], [-half - 9, 1], [3 - half, 5]]).outline()
      brush.polygon(look.hazard, [[half - 6, 0], [half + 10, -9], [half + 8, 6]]).outline()
      brush.oval(look.hazard, 0, 0, half, 12).outline()
      brush.polygon(PAPER, [[-3, -2], [12, -12 - flap], [13, 0]]).outline()
      brush.oval(PAPER, 8 - half, -3, 4).oval(INK, 7 - half, -3, 2)
    })
  },

  beam(brush, { width, bottom }, look) {
    const { above } = brush.view
    const count = Math.round(width / 15)
    const teeth = Array.from({ length: 2 * count + 1 }, (_, i): [number, number] => [(i * width) / count / 2, i % 2 ? bottom + 1 : bottom - 13])
    brush.polygon(look.hazard, [[0, -above - 9], ...teeth, [width, -above - 9]]).outline()
    for (let y = bottom - 24; y > -above; y -= 36) brush.polygon('#1b143399', [[0, y], [width, y - 18], [width, y - 34], [0, y - 16]])
  },

  block(brush, { width, top }, look) {
    brush.box(look.block, 0, top, width, -top, 3).outline()
    for (let x = 12; x < width - 20; x += 26) {
      for (let y = top + 16; y < -14; y += 20) brush.box('#ffffff24', x, y, 14, 9, 2)
    }
    brush.box(look.turf, -2, top, width + 4, 8, 3).outline()
  },

  spring(brush, { width, top }) {
    const middle = width / 2
    const y = top - 2 + 2 * Math.sin(brush.view.clockMs / 110)
    brush.line(PAPER, 3, [[middle - 8, 0], [middle + 8, y / 3], [middle - 8, (2 * y) / 3], [middle + 8, y]])
    brush.box('#4fe88a', 0, y - 5, width, 8, 4).outline()
    for (const height of [16, 26]) brush.line('#4fe88a', 3, [[middle - 7, y - height + 5], [middle, y - height], [middle + 7, y - height + 5]])
  },
}

export function paintObstacle(brush: Brush, obstacle: Obstacle, look: Look): void {
  const x = obstacle.left - brush.view.left
  const arriving = Math.min(Math.max((x - 380) / 220, 0), 1) ** 2
  const shape = { width: obstacle.right - obstacle.left, top: -obstacle.top, bottom: -obstacle.bottom, arriving }
  brush.at(x, 0, () => painters[obstacle.kind](brush, shape, look))
}
