<script setup lang="ts">
import { hold, release, tap } from './controls'
import type { Move } from './game/hero'
import { t } from './messages'

const { move } = defineProps<{ move: Move }>()

/** A click with no pointer behind it comes from a keyboard or a screen reader. */
const onClick = (event: MouseEvent) => event.detail === 0 && tap(move)
</script>

<template>
  <button type="button" :class="move" @pointerdown="hold(move)" @pointerup="release(move)" @pointerleave="release(move)" @click="onClick" @contextmenu.prevent>
    <svg viewBox="0 0 24 24" aria-hidden="true"><path :d="move === 'jump' ? 'M5 16l7-8 7 8' : 'M5 8l7 8 7-8'" /></svg>
    {{ t[move] }}
    <kbd aria-hidden="true">{{ move === 'jump' ? t.jumpKeys : '↓' }}</kbd>
  </button>
</template>

<style scoped>
button {
  display: flex;
  flex-wrap: wrap;
  place-content: center;
  align-items: center;
  gap: 2px 8px;
  min-height: 48px;
  padding: 4px;
  border: 1px solid var(--line);
  border-radius: calc(var(--radius) + 6px);
  background: var(--sunken);
  font-weight: 700;
  cursor: pointer;
}

.jump {
  background: var(--accent-soft);
}

button:active {
  border-color: var(--accent);
}

svg {
  width: 22px;
  fill: none;
  stroke: currentColor;
  stroke-width: 3;
  stroke-linecap: round;
  stroke-linejoin: round;
}

kbd {
  padding: 1px 8px;
  border-radius: 6px;
  background: var(--surface);
  color: var(--muted);
  font: 0.8125rem system-ui;
}

@media (pointer: coarse) {
  button {
    flex-direction: column;
    min-height: 104px;
  }

  kbd {
    display: none;
  }
}
</style>
