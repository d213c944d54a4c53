import { computed, shallowRef, watch } from 'vue'
import { PulseboardError } from '../../sdk/error'
import { useReading } from '../../ui/reading'
import type { Finding, Status } from '../api'
import { api } from '../session'
import { withSample, type Sample } from './samples'

const POLL_MS = 1000
const PATIENCE_MS = 10_000

/** The server's status as it changes, the charts' samples, and the worst that it says. */
export function useStatus() {
  const status = useReading(readInTime, { everyMs: POLL_MS })
  const samples = shallowRef<Sample[]>([])
  watch(
    () => status.result,
    (current, previous) => current && (samples.value = withSample(samples.value, previous, current)),
  )

  const alarm = computed(() => {
    const findings = status.result?.findings ?? []
    if (findings.some(risksScores)) return 'losesScores'
    return findings.some(({ level }) => level === 'serious') ? 'seriousFinding' : undefined
  })
  return { status, samples, alarm }
}

function risksScores({ check, level }: Finding): boolean {
  return (check === 'persistence' && level !== 'ok') || (check === 'eviction' && level === 'serious')
}

/** A request that hangs would leave old figures looking live. */
function readInTime(): Promise<Status> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new PulseboardError('offline', 'No answer in time.')), PATIENCE_MS)
    api.status().then(resolve, reject).finally(() => clearTimeout(timer))
  })
}
