import { watch, type Ref } from 'vue'
import { lessMotion } from './preferences'

const TIMING = { duration: 350, easing: 'cubic-bezier(0.2, 0.8, 0.2, 1)' }

/**
 * Slides a row from its old position in a list to its new one. Distances are counted in rows, so nothing is measured:
 * Vue's TransitionGroup lays the page out several times an update, which costs a phone its frames.
 */
export function useSlide(row: Readonly<Ref<HTMLElement | null>>, position: () => number): void {
  let slide: Animation | undefined
  let rowsAway = 0

  watch(position, (current, previous) => {
    if (lessMotion.matches) return
    const unfinished = 1 - (slide?.effect?.getComputedTiming().progress ?? 1)
    rowsAway = previous - current + rowsAway * unfinished
    slide?.cancel()
    slide = row.value?.animate({ transform: [`translateY(calc(${rowsAway} * (100% + var(--row-gap))))`, 'none'] }, TIMING)
  })
}
