<script setup lang="ts">
import { useTemplateRef, watch } from 'vue'
import LiveBoard from '../ui/LiveBoard.vue'
import PageShell from '../ui/PageShell.vue'
import { useWindowControls } from './controls'
import { t } from './messages'
import MovePad from './MovePad.vue'
import RecordBanner from './RecordBanner.vue'
import { phase } from './run'
import RunPanel from './RunPanel.vue'
import ScoreBar from './ScoreBar.vue'
import StageStatus from './StageStatus.vue'
import TrackCanvas from './TrackCanvas.vue'

useWindowControls()

const section = useTemplateRef('section')
watch(phase, (value) => value === 'playing' && section.value?.scrollIntoView({ block: 'nearest' }), { flush: 'post' })
</script>

<template>
  <PageShell page="runner">
    <RecordBanner />
    <div class="columns">
      <section ref="section" class="game" :aria-label="t.game">
        <ScoreBar class="scores" />
        <div class="screen">
          <TrackCanvas />
          <StageStatus v-if="phase === 'playing'" />
          <RunPanel v-else />
        </div>
        <MovePad move="slide" />
        <MovePad move="jump" />
      </section>
      <LiveBoard name="runner" :title="t.board" />
    </div>
  </PageShell>
</template>

<style scoped>
.columns {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  align-items: start;
  gap: 16px 24px;
}

.game {
  display: grid;
  grid-template: 'scores scores' 'screen screen' 'slide jump' / minmax(0, 1fr) minmax(0, 1fr);
  gap: 8px;
  scroll-margin: 6px 0 max(6px, env(safe-area-inset-bottom));
  -webkit-user-select: none;
  user-select: none;
}

.scores {
  grid-area: scores;
}

.screen {
  position: relative;
  display: grid;
  grid-area: screen;
  align-items: center;
  min-height: clamp(230px, 56vw, 400px);
  overflow: hidden;
  border-radius: calc(var(--radius) + 6px);
}

.screen :deep(input) {
  -webkit-user-select: text;
  user-select: text;
}

@media (min-width: 960px) and (min-height: 541px) {
  .columns {
    grid-template-columns: minmax(0, 1fr) 320px;
  }
}

/* A phone on its side: a pad under each thumb, and the whole game on one screen. */
@media (orientation: landscape) and (max-height: 540px) {
  .game {
    grid-template: 'scores scores scores' 'slide screen jump' / minmax(76px, 1fr) minmax(0, 6fr) minmax(76px, 1fr);
  }

  .screen {
    min-height: min(100svh - 76px - env(safe-area-inset-bottom), 42vw);
  }
}
</style>
