import type { Settings } from '../api'
import { t } from '../messages'

const PERIODS = ['daily', 'weekly', 'monthly'] as const

export type Schedule = 'never' | (typeof PERIODS)[number] | 'cron'

export function scheduleOf(reset: string): Schedule {
  return reset ? (PERIODS.find((period) => period === reset) ?? 'cron') : 'never'
}

export function describeScoring({ operator, order, live }: Settings): string {
  const { operators, orders, liveOnly } = t.value.settings
  return [operators[operator], orders[order], ...(live ? [liveOnly] : [])].join(' · ')
}

export function describeReset({ reset, timezone }: Settings): string {
  const schedule = scheduleOf(reset)
  const when = schedule === 'cron' ? reset : t.value.settings.schedules[schedule]
  return reset ? `${when} (${timezone})` : when
}
