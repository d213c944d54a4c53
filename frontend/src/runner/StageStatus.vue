<script setup lang="ts">
import { computed } from 'vue'
import { formatNumber } from '../ui/i18n'
import { MOST_HEARTS } from './game/game'
import { worldOf } from './game/worlds'
import { t } from './messages'
import { game, progress } from './run'

const perSecond = computed(() => game.value.course.stages[progress.stage]?.perSecond ?? 0)
</script>

<template>
  <div class="status">
    <p class="hearts" role="img" :aria-label="t.hearts(progress.hearts)">
      <svg v-for="heart in MOST_HEARTS" :key="heart" viewBox="0 0 24 24" :class="{ lost: heart > progress.hearts }">
        <path d="M12 21C5 16 2 12 2 8.5a5 5 0 0 1 10-1 5 5 0 0 1 10 1C22 12 19 16 12 21z" />
      </svg>
    </p>
    <p class="stage" role="status">
      <strong>{{ t.worlds[worldOf(progress.stage).name] }}</strong>
      {{ t.stage(progress.stage + 1, formatNumber(perSecond)) }}
    </p>
  </div>
</template>

<style scoped>
.status {
  position: absolute;
  inset: 8px 8px auto;
  display: flex;
  align-items: center;
  gap: 8px;
  pointer-events: none;
}

.hearts {
  display: flex;
  gap: 2px;
}

svg {
  width: 22px;
  fill: #ff4d6d;
  stroke: #fffdf6;
  stroke-width: 2;
  transition: scale 0.3s;
}

.lost {
  fill: #1b143399;
  scale: 0.7;
}

.stage {
  padding: 2px 9px;
  border-radius: 10px;
  background: #1b1433bb;
  color: #fffdf6;
  font-size: 0.6875rem;
}

strong {
  margin-right: 4px;
}
</style>
