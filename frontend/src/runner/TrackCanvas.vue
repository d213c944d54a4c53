<script setup lang="ts">
import { onMounted, onUnmounted, useTemplateRef, watch } from 'vue'
import { lessMotion, theme } from '../ui/preferences'
import { Effects } from './art/effects'
import { paintScene } from './art/scene'
import { tap } from './controls'
import { t } from './messages'
import { advance, game, phase } from './run'
import { playSound } from './sound'

const canvas = useTemplateRef('canvas')
const effects = new Effects()
const resizes = new ResizeObserver(paint)
let nextFrame = 0

function paint() {
  const context = canvas.value?.getContext('2d', { alpha: false })
  if (!context) return
  const width = Math.round(context.canvas.clientWidth * devicePixelRatio)
  const height = Math.round(context.canvas.clientHeight * devicePixelRatio)
  if (!width || !height) return
  if (context.canvas.width !== width || context.canvas.height !== height) Object.assign(context.canvas, { width, height })
  paintScene(context, game.value, effects, { dark: theme.value === 'dark', reducedMotion: lessMotion.matches })
}

/** The first frame takes no time, so a run never counts time from before it began or while it was paused. */
function animate(previousMs?: number) {
  nextFrame = requestAnimationFrame((nowMs) => {
    const frameMs = nowMs - (previousMs ?? nowMs)
    animate(nowMs)
    effects.age(frameMs)
    for (const event of advance(frameMs)) {
      effects.add(event, game.value.hero)
      playSound(event)
    }
    paint()
  })
}

watch(phase, (value) => {
  cancelAnimationFrame(nextFrame)
  if (value === 'playing') canvas.value?.focus({ preventScroll: true })
  if (value === 'playing' || value === 'checking') animate()
})
watch(theme, paint)
onMounted(() => canvas.value && resizes.observe(canvas.value))
onUnmounted(() => {
  resizes.disconnect()
  cancelAnimationFrame(nextFrame)
})
</script>

<template>
  <canvas ref="canvas" role="application" tabindex="-1" :aria-label="t.scene" @pointerdown="tap('jump')" @contextmenu.prevent />
</template>

<style scoped>
canvas {
  position: absolute;
  width: 100%;
  height: 100%;
  outline: none;
}
</style>
