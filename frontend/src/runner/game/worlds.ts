import { cycle } from './noise'
import {
  beam, chain, chasm, flock, flyer, geyser, ledge, meteor, needle, type Pattern, pit, rooftops, spike, spikeRow, springboard, stairs,
  steppingStone, tower,
} from './patterns'

export type WorldName = 'meadow' | 'city' | 'cave' | 'moon' | 'volcano' | 'pulse'

/** How a stage plays. Its patterns come once in this order, then at random. */
export interface World {
  name: WorldName
  floatiness: number
  patterns: [Pattern, ...Pattern[]]
}

export const worlds: [World, ...World[]] = [
  {
    name: 'meadow',
    floatiness: 1,
    patterns: [spike, pit, flyer, tower, ledge, spikeRow, springboard, chain(spike, spike)],
  },
  {
    name: 'city',
    floatiness: 1,
    patterns: [stairs, beam, rooftops, flock, tower, chain(ledge, beam), chain(flyer, spikeRow)],
  },
  {
    name: 'cave',
    floatiness: 1,
    patterns: [meteor, needle, springboard, chain(beam, pit), chasm, chain(meteor, beam), chain(springboard, springboard), chain(beam, needle)],
  },
  {
    name: 'moon',
    floatiness: 1.45,
    patterns: [pit, tower, chasm, flock, chain(meteor, meteor), springboard, stairs, chain(flyer, tower)],
  },
  {
    name: 'volcano',
    floatiness: 0.95,
    patterns: [geyser, steppingStone, chain(geyser, geyser), chasm, chain(meteor, flock), chain(pit, geyser, pit), chain(beam, steppingStone)],
  },
  {
    name: 'pulse',
    floatiness: 0.88,
    patterns: [
      chain(spike, spike, spike), chain(beam, spikeRow, beam), rooftops, chain(springboard, flock), chain(needle, tower),
      chain(flock, chasm), steppingStone, chain(geyser, beam, meteor), chain(stairs, beam),
    ],
  },
]

/** Rules with more stages than there are worlds go round again. */
export function worldOf(stage: number): World {
  return cycle(worlds, stage)
}
