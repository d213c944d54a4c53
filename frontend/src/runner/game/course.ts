import type { Run } from '../../sdk'

export type Course = Omit<Run, 'run'>

export function stageAt({ stages }: Course, ms: number): number {
  return stages.findLastIndex((stage) => stage.fromMs <= ms)
}

/** The server's formula: points for time are rounded down once, over all stages. */
export function scoreOf({ stages }: Course, elapsedMs: number, collected: Course['items']): number {
  const thousandths = stages.reduce((sum, stage, i) => {
    const untilMs = Math.min(elapsedMs, stages[i + 1]?.fromMs ?? Infinity)
    return sum + Math.max(0, untilMs - stage.fromMs) * stage.perSecond
  }, 0)
  return collected.reduce((sum, item) => sum + item.score, Math.floor(thousandths / 1000))
}
