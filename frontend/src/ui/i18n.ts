import { computed, type ComputedRef } from 'vue'
import { language, locale } from './preferences'

/** A page's messages in the current language. English sets the shape, so a missing translation is a type error. */
export function defineMessages<Messages>(all: { en: Messages; zh: NoInfer<Messages>; ko: NoInfer<Messages> }): ComputedRef<Messages> {
  return computed(() => all[language.value])
}

const formats = computed(() => ({
  number: new Intl.NumberFormat(locale.value),
  time: new Intl.DateTimeFormat(locale.value, { timeStyle: 'medium' }),
  dateTime: new Intl.DateTimeFormat(locale.value, { dateStyle: 'medium', timeStyle: 'short' }),
  relative: new Intl.RelativeTimeFormat(locale.value, { style: 'narrow' }),
}))

export const formatNumber = (value: number) => formats.value.number.format(value)
export const formatTime = (time: string | number) => formats.value.time.format(new Date(time))
export const formatDateTime = (time: string | number) => formats.value.dateTime.format(new Date(time))

const UNITS = [
  ['day', 86_400],
  ['hour', 3_600],
  ['minute', 60],
] as const

/** "3s ago", in the largest unit of which two have passed. */
export function formatAgo(elapsedMs: number): string {
  const seconds = Math.max(0, elapsedMs) / 1000
  const [unit, size] = UNITS.find(([, size]) => seconds >= 2 * size) ?? ['second', 1]
  return formats.value.relative.format(-Math.floor(seconds / size), unit)
}
