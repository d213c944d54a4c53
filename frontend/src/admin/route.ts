import { computed } from 'vue'
import { hash } from '../ui/hash'

export const sections = ['overview', 'online', 'boards', 'players'] as const
export type Section = (typeof sections)[number]

interface Place {
  board?: string
  season?: number
  player?: string
}

/** A view has an address such as `#boards?board=daily&season=3`, so reload, Back and bookmarks work. */
export const route = computed(() => {
  const [name, query] = hash.value.slice(1).split('?')
  const place = new URLSearchParams(query)
  return {
    section: sections.find((section) => section === name) ?? 'overview',
    board: place.get('board') || undefined,
    season: Number(place.get('season')) || undefined,
    player: place.get('player') || undefined,
  }
})

export function linkTo(section: Section, place: Place = {}): string {
  const query = new URLSearchParams(Object.entries(place).filter(([, value]) => value !== undefined))
  return query.size ? `#${section}?${query}` : `#${section}`
}

export function goTo(section: Section, place?: Place): void {
  hash.value = location.hash = linkTo(section, place)
}
