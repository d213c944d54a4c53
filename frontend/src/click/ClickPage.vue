<script setup lang="ts">
import { useTemplateRef, watch } from 'vue'
import { player, resuming } from '../ui/game'
import JoinForm from '../ui/JoinForm.vue'
import LiveBoard from '../ui/LiveBoard.vue'
import PageShell from '../ui/PageShell.vue'
import { t } from './messages'
import PlayPanel from './PlayPanel.vue'

const panel = useTemplateRef('panel')

// The form that had the focus is gone, and Space should score at once.
watch(panel, (shown) => shown?.focusPad())
</script>

<template>
  <PageShell page="click">
    <div class="layout" :class="{ playing: player }">
      <PlayPanel v-if="player" ref="panel" class="side dock" :nickname="player.nickname" />
      <section v-else-if="!resuming" class="side welcome card">
        <h2>{{ t.headline }}</h2>
        <p class="rules muted">{{ t.rules }}</p>
        <JoinForm />
      </section>
      <LiveBoard class="ranking" name="live" :title="t.board" :empty-text="t.empty" />
    </div>
  </PageShell>
</template>

<style scoped>
.layout {
  display: flex;
  flex: 1;
  flex-direction: column;
  gap: 10px;
}

.welcome {
  display: grid;
  gap: 8px;
}

h2 {
  font-size: clamp(1.5rem, 4.5vmin, 2.75rem);
}

.rules {
  margin-bottom: 6px;
}

/* Upright on a phone: the board above, and the pad under the thumbs. */
@media (width < 720px) and (orientation: portrait) {
  .playing {
    --edge: max(var(--gutter), env(safe-area-inset-bottom));
    --dock-height: calc(clamp(180px, 30svh, 280px) + var(--edge));
    --board-bottom: calc(var(--dock-height) + 4px);
  }

  .dock {
    position: sticky;
    bottom: 0;
    z-index: 2;
    order: 1;
    min-height: var(--dock-height);
    margin: auto calc(-1 * var(--gutter)) calc(-1 * var(--edge));
    padding: 0 var(--gutter) var(--edge);
    border-top: 1px solid var(--line);
    background: var(--paper);
  }
}

@media (width >= 720px) or (orientation: landscape) {
  .layout {
    display: grid;
    grid-template-columns: minmax(0, 5fr) minmax(0, 6fr);
    align-items: start;
    gap: clamp(12px, 3vw, 40px);
  }

  .side {
    grid-area: 1 / 1;
  }

  .welcome {
    padding: clamp(14px, 4vmin, 32px);
  }

  .dock {
    --trace-top: clamp(64px, 15svh, 120px);

    position: sticky;
    top: 0;
    min-height: clamp(200px, 100svh - 64px - env(safe-area-inset-bottom), 480px);
  }

  .ranking {
    grid-area: 1 / 2;
  }
}
</style>
