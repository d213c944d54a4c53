import { ref, shallowRef, watch } from 'vue'
import { route } from './route'

export interface Question {
  title: string
  /** Who or what it is about. Shown apart from the sentences, which a right-to-left name would reorder. */
  subject: string
  consequence: string
  verb: string
  act: () => Promise<unknown>
}

/** The destructive step that ConfirmDialog is asking about. */
export const question = shallowRef<Question>()

/** What the last step did. It is read out, and stays until the operator moves on. */
export const notice = ref('')

export function askFirst(asked: Question): void {
  notice.value = ''
  question.value = asked
}

watch(route, () => (notice.value = ''), { flush: 'sync' })
