import type { Named } from '../api'
import { askFirst, notice } from '../feedback'
import { t } from '../messages'
import { api } from '../session'

/** With the id, because two players can have one name. */
export function describePlayer({ playerId, nickname }: Named): string {
  return nickname && nickname !== playerId ? `${nickname} (${playerId})` : playerId
}

export function askToModerate(step: 'ban' | 'unban' | 'erase', player: Named, reload: () => Promise<void>): void {
  askFirst({
    ...t.value[step],
    subject: describePlayer(player),
    async act() {
      await api[step](player.playerId)
      await reload()
      notice.value = t.value[step].done
    },
  })
}
