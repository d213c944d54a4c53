import { defineMessages } from '../../ui/i18n'
import { en } from './en'
import { ko } from './ko'
import { zh } from './zh'

export const t = defineMessages({ en, zh, ko })
