import { noise } from '../game/noise'
import { type WorldName, worldOf } from '../game/worlds'
import * as backdrops from './backdrops'
import type { Brush } from './brush'

/** How a stage looks. Colors are #rrggbb. */
export interface Look {
  backdrop: (brush: Brush) => void
  sky: string
  horizon: string
  ground: string
  /** Whatever is safe to stand on has an edge of this color. */
  turf: string
  block: string
  hazard: string
  liquid: string
}

const looks: Record<WorldName, Look> = {
  meadow: { backdrop: backdrops.meadow, sky: '#62bdf5', horizon: '#e4f7ee', ground: '#8a5a3c', turf: '#4fb848', block: '#b07a4e', hazard: '#e8405f', liquid: '#2f8fe8' },
  city: { backdrop: backdrops.city, sky: '#3b2a78', horizon: '#ff9a76', ground: '#251c42', turf: '#c9bdf2', block: '#33285c', hazard: '#ffd23e', liquid: '#4be0c0' },
  cave: { backdrop: backdrops.cave, sky: '#071826', horizon: '#0e4053', ground: '#081a28', turf: '#45d6c4', block: '#1c4a5e', hazard: '#ff7ad1', liquid: '#a8f03c' },
  moon: { backdrop: backdrops.moon, sky: '#04061a', horizon: '#1c2258', ground: '#8589ad', turf: '#dfe2f5', block: '#7378a3', hazard: '#ff8a4c', liquid: '#a24cff' },
  volcano: { backdrop: backdrops.volcano, sky: '#1f0a16', horizon: '#b8362a', ground: '#1c0d15', turf: '#a88a8c', block: '#54394a', hazard: '#ffc93c', liquid: '#ff6a1f' },
  pulse: { backdrop: backdrops.pulse, sky: '#08021f', horizon: '#2d0b5e', ground: '#0c0428', turf: '#35e8ff', block: '#1a1466', hazard: '#ff4fa8', liquid: '#ff4fa8' },
}

// The only bright stage, which would glare from a dark page.
const meadowByNight: Look = { ...looks.meadow, backdrop: backdrops.meadowByNight, sky: '#0d1738', horizon: '#35628a', ground: '#3d2b2e', turf: '#45a862', block: '#7d5844', hazard: '#ff6b85' }

export function lookOf(stage: number, dark: boolean): Look {
  const { name } = worldOf(stage)
  return dark && name === 'meadow' ? meadowByNight : looks[name]
}

export function paintScenery(brush: Brush, look: Look): void {
  const { width, above, below, drift } = brush.view
  brush.box(brush.fade(look.sky, -above, look.horizon, -40), 0, -above, width, above)
  look.backdrop(brush)
  brush.box(look.ground, 0, 0, width, below).box(look.turf, 0, 0, width, 6)
  brush.row(drift, 34, (x, i) => brush.box(`${look.turf}33`, x, 14 + noise(i) * (below - 22), 6 + noise(i + 1) * 16, 3, 2))
}
