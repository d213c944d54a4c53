import { noise } from '../game/noise'
import type { Brush } from './brush'

const rolling = (i: number) => Math.sin(i / 7) + Math.sin(i / 3.1 + 1) / 3

function stars(brush: Brush): void {
  const { drift, clockMs, above } = brush.view
  brush.row(drift * 0.01, 13, (x, i) => {
    const size = 0.5 + noise(i + 99) + Math.sin(clockMs / 500 + i) * 0.3
    brush.oval('#ffffffaa', x, -60 - noise(i) * (above - 60), size)
  })
}

/** Specks that float up for ever: fireflies, spores, embers. */
function motes(brush: Brush, color: string, speed: number): void {
  const { drift, clockMs, above } = brush.view
  brush.row(drift * 0.4, 45, (x, i) => {
    const height = (noise(i) * above + clockMs * speed * (0.5 + noise(i + 7))) % above
    brush.oval(color, x + Math.sin(height / 25 + i) * 8, -height, 1.7 * (1 - height / above) + 0.3)
  })
}

function hills(brush: Brush, far: string, near: string, trees: string): void {
  const { drift } = brush.view
  brush.ridge(far, drift * 0.08, 12, (i) => 105 + 30 * rolling(i))
  brush.row(drift * 0.22, 60, (x, i) => {
    if (noise(i) < 0.45) return
    const y = -52 - 16 * rolling(i * 5 + 40)
    brush.box(trees, x - 1.5, y - 12, 3, 20).oval(trees, x, y - 20, 9 + noise(i) * 4, 15)
  })
  brush.ridge(near, drift * 0.22, 12, (i) => 52 + 16 * rolling(i + 40))
}

export function meadow(brush: Brush): void {
  const { drift, clockMs, width, above } = brush.view
  brush.glow('#fff3b0', width * 0.72, -above * 0.62, 110)
  brush.oval('#fffbe0', width * 0.72, -above * 0.62, 30)
  brush.row(drift * 0.04 + clockMs * 0.004, 190, (x, i) => {
    const y = -150 - noise(i) * (above - 190)
    brush.box('#f2fbff', x - 40, y, 84, 18, 9).oval('#f2fbff', x - 12, y, 17).oval('#f2fbff', x + 13, y + 3, 13)
  })
  hills(brush, '#a9dcd2', '#8ed3a0', '#6cbf94')
}

export function meadowByNight(brush: Brush): void {
  const { width, above } = brush.view
  stars(brush)
  brush.glow('#8fb4e8', width * 0.72, -above * 0.62, 90)
  brush.oval('#dfe9f7', width * 0.72, -above * 0.62, 24)
  hills(brush, '#24476a', '#1d4f5c', '#194254')
  motes(brush, '#c8f58a99', 0.008)
}

export function city(brush: Brush): void {
  const { drift, width } = brush.view
  brush.glow('#ffd08a', width * 0.6, -125, 170)
  brush.oval('#ffd9a0', width * 0.6, -125, 52)
  brush.row(drift * 0.07, 38, (x, i) => brush.box('#a8568c', x, 0, 39, -70 - noise(i) * 100))
  brush.row(drift * 0.2, 72, (x, i) => {
    const height = 55 + noise(i + 500) * 105
    brush.box('#603a7a', x, 0, 60, -height)
    if (noise(i + 9) > 0.6) brush.box('#603a7a', x + 14, -height, 2, -22)
    for (let pane = 0; pane < 4 * Math.floor(height / 16 - 1); pane++) {
      if (noise(i * 64 + pane) > 0.62) brush.box('#ffd9a055', x + 8 + (pane % 4) * 12, 10 - height + Math.floor(pane / 4) * 16, 7, 8)
    }
  })
}

export function cave(brush: Brush): void {
  const { drift, above } = brush.view
  brush.row(drift * 0.08, 170, (x, i) => {
    const waist = 10 + noise(i) * 16
    brush.polygon('#0f3345', [[x - 55, 0], [x - waist, -90], [x - waist, -above * 0.6], [x - 70, -above], [x + 70, -above], [x + waist, -above * 0.55], [x + waist, -110], [x + 55, 0]])
  })
  brush.row(drift * 0.18, 130, (x, i) => {
    const height = 70 + noise(i) * 55
    brush.glow('#1fa8b0', x, -height / 2, height)
    for (const lean of [-0.45, 0.4, 0]) {
      const tall = height * (1 - Math.abs(lean) * 0.7)
      const tip = x + lean * tall
      brush.polygon(lean ? '#17687c' : '#1d8294', [[x - 9, 0], [tip - 10, 14 - tall], [tip, -tall], [tip + 10, 14 - tall], [x + 9, 0]])
    }
  })
  brush.ridge('#0d2a3b', drift * 0.3, 34, (i) => 34 + noise(i) * 20)
  brush.ridge('#06131f', drift * 0.45, 20, (i) => (i % 2 ? -14 : -24 - noise(i) * 44), -above)
  motes(brush, '#8ff5e888', 0.012)
}

export function moon(brush: Brush): void {
  const { canvas, view } = brush
  stars(brush)
  brush.at(view.width * 0.7, -view.above * 0.62, () => {
    brush.glow('#4d9fff', 0, 0, 95)
    brush.oval('#3b82e0', 0, 0, 44)
    canvas.clip()
    brush.oval('#63c78b', -16, -14, 19, 13).oval('#63c78b', -6, 8, 9, 18).oval('#63c78b', 28, -4, 12, 17)
    brush.box('#ffffffbb', -36, 14, 38, 5, 3).box('#ffffffbb', 0, -28, 30, 5, 3).oval('#070a2466', 26, 20, 48)
  })
  brush.ridge('#2a2f55', view.drift * 0.06, 46, (i) => 55 + noise(i) * 55)
  brush.ridge('#454a75', view.drift * 0.18, 12, (i) => 42 + 10 * rolling(i))
  brush.row(view.drift * 0.18, 110, (x, i) => brush.oval('#383d66', x, -12 - noise(i) * 10, 14 + noise(i + 3) * 16, 4))
}

export function volcano(brush: Brush): void {
  const { drift, clockMs } = brush.view
  brush.row(drift * 0.05 - 400, 430, (x, i) => {
    const top = -150 - noise(i) * 40
    brush.glow('#ff7a2e', x, top, 120)
    for (let puff = 0; puff < 5; puff++) {
      const age = (clockMs / 6000 + puff / 5) % 1
      brush.oval(`rgb(40 14 24 / ${0.55 * (1 - age)})`, x - age * 60, top - age * 130, 16 + age * 36)
    }
    brush.polygon('#4d1a26', [[x - 220, 0], [x - 80, top * 0.6], [x - 26, top], [x + 26, top], [x + 90, top * 0.55], [x + 220, 0]])
    brush.polygon('#e8572a', [[x - 26, top], [x - 30, top + 34], [x - 10, top + 14], [x, top + 66], [x + 10, top + 16], [x + 30, top + 28], [x + 26, top]])
  })
  brush.ridge('#33121e', drift * 0.22, 40, (i) => 36 + noise(i) * 46)
  motes(brush, '#ffb05acc', 0.05)
}

export function pulse(brush: Brush): void {
  const { drift, clockMs, width } = brush.view
  stars(brush)
  const beat = Math.abs(Math.sin(clockMs / 260))
  brush.glow('#8a3cff', width * 0.62, -130, 190 + beat * 14)
  for (const radius of [46, 74, 102]) brush.oval('#b45cff14', width * 0.62, -130, radius + beat * 5).outline('#b45cff55')
  brush.row(drift * 0.15, 22, (x, i) => brush.box('#37187a', x, 4, 16, -34 - noise(i) * 50 - Math.sin(clockMs / 240 + i * 2) * 12, 3))
  brush.row(drift * 0.3, 240, (x) => {
    brush.line('#35e8ff66', 2, [[x, -130], [x + 90, -130], [x + 100, -145], [x + 110, -118], [x + 124, -200], [x + 138, -92], [x + 150, -130], [x + 238, -130]])
  })
}
