<script setup lang="ts">
import { onMounted, ref, shallowRef, useId, useTemplateRef } from 'vue'
import { PulseboardError } from '../sdk'
import { client, info, player, problem } from './game'
import { describeError, t } from './messages'

const { focused } = defineProps<{ focused?: boolean }>()
const emit = defineEmits<{ done: [] }>()

const id = useId()
const nickname = ref(player.value?.nickname ?? '')
const busy = ref(false)
const error = shallowRef<unknown>()
const field = useTemplateRef('field')

onMounted(() => focused && field.value?.focus())

async function join() {
  if (busy.value) return
  busy.value = true
  error.value = undefined
  try {
    await client.join(nickname.value)
    emit('done')
  } catch (refusal) {
    // Another name cannot help an outdated page, so that goes to the notice that offers a reload.
    if (refusal instanceof PulseboardError && refusal.code === 'version_mismatch') problem.value = refusal
    else error.value = refusal
  } finally {
    busy.value = false
  }
}

/** Safari ends the composition before the keydown, which then shows only as key code 229. */
function ignoreWhileComposing(event: KeyboardEvent) {
  if (event.isComposing || event.keyCode === 229) event.preventDefault()
}
</script>

<template>
  <p v-if="info && !info.guests" class="muted">{{ t.noGuests }}</p>
  <form v-else @submit.prevent="join">
    <label :for="id">{{ t.nickname }}</label>
    <div class="line">
      <input
        :id
        ref="field"
        v-model="nickname"
        class="field"
        required
        autocomplete="nickname"
        autocapitalize="off"
        spellcheck="false"
        enterkeyhint="go"
        :aria-invalid="Boolean(error)"
        :aria-describedby="`${id}-hint`"
        @keydown.enter="ignoreWhileComposing"
      />
      <button class="button" :aria-disabled="busy">{{ busy ? t.connecting : player ? t.save : t.join }}</button>
    </div>
    <p :id="`${id}-hint`" class="hint" :class="{ refused: error }" aria-live="polite">{{ error ? describeError(error) : t.nicknameHint }}</p>
  </form>
</template>

<style scoped>
form {
  display: grid;
  gap: 6px;
  text-align: start;
}

label {
  font-size: 0.875rem;
  font-weight: 700;
}

.line {
  display: grid;
  grid-template-columns: minmax(0, 1fr) auto;
  gap: 8px;
}

.hint {
  color: var(--muted);
  font-size: 0.875rem;
}

.refused {
  color: var(--accent);
  font-weight: 700;
}
</style>
