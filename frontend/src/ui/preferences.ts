import { computed, ref, watchEffect, type WritableComputedRef } from 'vue'

export const languageNames = { en: 'English', zh: '中文', ko: '한국어' }
export type Language = keyof typeof languageNames
const languages = Object.keys(languageNames) as Language[]

/** A choice that follows the browser until the viewer makes it. Without storage it lasts for the page. */
export function preference<Choice extends string>(name: string, choices: Choice[], browserChoice: () => Choice): WritableComputedRef<Choice> {
  const key = `pulseboard-${name}`
  const chosen = ref(withStorage((storage) => choices.find((choice) => choice === storage.getItem(key))))
  return computed({
    get: () => chosen.value ?? browserChoice(),
    set(choice: Choice) {
      chosen.value = choice
      withStorage((storage) => storage.setItem(key, choice))
    },
  })
}

function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage)
  } catch {
    return undefined
  }
}

const languageOf = (tag: string) => languages.find((known) => known === tag.split('-')[0])

export const language = preference('language', languages, () => navigator.languages.map(languageOf).find(Boolean) ?? 'en')

/** The language with the viewer's region, where they have one for it: en-GB writes times unlike en-US. */
export const locale = computed(() => navigator.languages.find((tag) => languageOf(tag) === language.value) ?? language.value)

const darkQuery = matchMedia('(prefers-color-scheme: dark)')
const browserIsDark = ref(darkQuery.matches)
darkQuery.addEventListener('change', ({ matches }) => (browserIsDark.value = matches))

export const theme = preference<'light' | 'dark'>('theme', ['light', 'dark'], () => (browserIsDark.value ? 'dark' : 'light'))

export const lessMotion = matchMedia('(prefers-reduced-motion: reduce)')

watchEffect(() => {
  document.documentElement.lang = language.value
  document.documentElement.dataset.theme = theme.value
})
