<script setup lang="ts">
import { ref, useTemplateRef } from 'vue'

/** More than fit on the trace at once. */
const BEATS_KEPT = 40

/** `count` is called for each tap, and says whether it was taken. */
const { count } = defineProps<{ label: string; resting: boolean; disabled: boolean; count: () => boolean }>()

const button = useTemplateRef('button')
defineExpose({ focus: () => button.value?.focus({ preventScroll: true }) })

const beats = ref<number[]>([])
const pressed = ref(false)
/** A tap does not move the focus, so the ring from the nickname field would stay all game. */
const byPointer = ref(false)

function tap() {
  if (count()) beats.value = [...beats.value.slice(1 - BEATS_KEPT), (beats.value.at(-1) ?? 0) + 1]
}

/** Browsers make no click of a touch that overlaps another, so fingers are counted as they land. */
function press(event: PointerEvent) {
  if (event.button !== 0 || button.value?.disabled) return
  pressed.value = byPointer.value = true
  tap()
}

/** A click with no pointer behind it comes from a keyboard or a screen reader. */
function activate(event: MouseEvent) {
  if (event.detail === 0) tap()
}

function ignoreHeldKey(event: KeyboardEvent) {
  if (event.repeat) event.preventDefault()
}

/** Safari may zoom on a double tap whatever touch-action says. */
function preventZoom(event: TouchEvent) {
  if (event.cancelable) event.preventDefault()
}
</script>

<template>
  <div class="pad" :class="{ pressed, resting: resting || disabled }">
    <button
      ref="button"
      type="button"
      :disabled
      :class="{ ringless: byPointer }"
      @blur="byPointer = false"
      @keyup="byPointer = false"
      @pointerdown="press"
      @pointerup="pressed = false"
      @pointercancel="pressed = false"
      @pointerleave="pressed = false"
      @click="activate"
      @keydown.enter="ignoreHeldKey"
      @touchend="preventZoom"
      @contextmenu.prevent
    >
      <span class="trace" aria-hidden="true">
        <span v-for="beat in beats" :key="beat" class="beat">
          <svg viewBox="0 0 20 40" preserveAspectRatio="none"><path d="M0 26h3l4-23 6 35 3-12h4" /></svg>
        </span>
      </span>
      {{ label }}
    </button>
    <div class="face"><slot /></div>
  </div>
</template>

<style scoped>
.pad {
  --top: #cf1f3c;
  --side: #861226;

  position: relative;
  display: grid;
  margin-bottom: 7px;
  border-radius: 26px;
  box-shadow: 0 7px var(--side);
  color: #fff;
  transition:
    translate 50ms,
    box-shadow 50ms;
  -webkit-touch-callout: none;
  user-select: none;
}

.resting {
  --top: #5f586d;
  --side: #37323f;
}

.pressed,
.pad:has(:active:focus-visible) {
  box-shadow: 0 2px var(--side);
  translate: 0 5px;
}

button {
  position: relative;
  display: flex;
  align-items: end;
  justify-content: center;
  padding: 0 0 6px;
  border: 0;
  border-radius: inherit;
  background: var(--top);
  font: 800 1rem var(--display);
  letter-spacing: 0.12em;
  text-transform: uppercase;
  cursor: pointer;
  /* Two drumming thumbs are not a pinch. The page still scrolls from here, and zooms anywhere else. */
  touch-action: pan-y;
}

/* The pad sinks under one thumb, and must not slip from under the other. */
button::before {
  content: '';
  position: absolute;
  inset: -5px 0 -7px;
}

button:focus-visible {
  outline-width: 2px;
}

button.ringless {
  outline: none;
}

.face {
  position: absolute;
  inset: 0 0 var(--trace-top, 64px);
  pointer-events: none;
}

.trace {
  position: absolute;
  inset: auto 0 30px;
  height: calc(var(--trace-top, 64px) - 30px);
  overflow: hidden;
  container-type: inline-size;
  background: linear-gradient(#fff, #fff) 0 65% / 100% 2px no-repeat;
  mask-image: linear-gradient(to right, transparent, #000 70%);
  /* A finger that landed on a beat would be lost to the button when that beat is removed. */
  pointer-events: none;
}

/* Moving an SVG itself, or changing its visibility, would lay the page out again in every frame. */
.beat {
  position: absolute;
  top: 0;
  right: 20px;
  width: 20px;
  height: 100%;
  opacity: 0;
  background: var(--top);
  animation: beat 1.6s linear;
}

svg {
  display: block;
  width: 100%;
  height: 100%;
}

path {
  fill: none;
  stroke: #fff;
  stroke-linejoin: round;
  stroke-width: 2;
  vector-effect: non-scaling-stroke;
}

@keyframes beat {
  from {
    opacity: 1;
  }

  to {
    translate: -100cqw;
    opacity: 1;
  }
}
</style>
