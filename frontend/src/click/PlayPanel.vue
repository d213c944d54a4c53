<script setup lang="ts">
import { nextTick, ref, useTemplateRef, watch } from 'vue'
import { client, idle, player, status, useBoard } from '../ui/game'
import { formatNumber } from '../ui/i18n'
import JoinForm from '../ui/JoinForm.vue'
import { useCommentary } from './commentary'
import { t } from './messages'
import TapPad from './TapPad.vue'

defineProps<{ nickname: string }>()

const { rank, score, event, news, hint } = useCommentary(useBoard('live').board)
const renaming = ref(false)
const pad = useTemplateRef('pad')
const dropping = ref(false)

function countTap() {
  dropping.value = !client.click()
  return !dropping.value
}

// A rejoin sends the taps that were held, which makes room for more.
watch(player, () => (dropping.value = false))

async function focusPad() {
  renaming.value = false
  await nextTick()
  pad.value?.focus()
}

defineExpose({ focusPad })
</script>

<template>
  <div class="panel">
    <div v-if="renaming" class="card renaming" @keydown.esc="focusPad">
      <JoinForm focused @done="focusPad" />
      <button type="button" class="button quiet" @click="focusPad">{{ t.cancel }}</button>
    </div>
    <template v-else>
      <div class="commentary">
        <p role="status" class="news" :class="idle || dropping ? 'warning' : event">{{ dropping ? t.dropping : news }}</p>
        <p v-if="!news && !dropping" class="hint muted">{{ hint }}</p>
        <button type="button" class="rename" :aria-label="t.rename(nickname)" :title="t.rename(nickname)" @click="renaming = true">
          <svg viewBox="0 0 20 20" width="18" height="18" aria-hidden="true"><path d="M3 17l1-4 10-10 3 3L7 16z" /></svg>
        </button>
      </div>
      <TapPad ref="pad" class="pad" :label="idle ? t.tapToRejoin : t.tap" :resting="idle || dropping" :disabled="status === 'banned'" :count="countTap">
        <div class="tally figure">
          <p class="own-rank">
            <template v-if="rank"><span class="visually-hidden">{{ t.yourRank }}&nbsp;</span>#{{ formatNumber(rank) }}</template>
          </p>
          <p class="own-score"><span class="visually-hidden">{{ t.yourScore }}&nbsp;</span>{{ formatNumber(score) }}</p>
        </div>
      </TapPad>
    </template>
  </div>
</template>

<style scoped>
.panel {
  display: flex;
  flex-direction: column;
}

.renaming {
  display: grid;
  gap: 10px;
}

.commentary {
  display: flex;
  align-items: center;
  height: 44px;
  padding-left: 6px;
  font-size: 0.875rem;
  font-weight: 700;
  line-height: 1.2;
}

.news,
.hint {
  display: -webkit-box;
  overflow: hidden;
  overflow-wrap: anywhere;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 2;
}

.warning {
  color: var(--warn);
}

.tookLead {
  color: var(--good);
}

.overtaken {
  color: var(--accent);
  animation: jolt 0.4s;
}

.rename {
  display: grid;
  flex: none;
  place-items: center;
  width: 44px;
  height: 36px;
  margin-left: auto;
  border: 0;
  border-radius: var(--radius);
  background: none;
  cursor: pointer;
}

path {
  fill: none;
  stroke: var(--muted);
  stroke-linejoin: round;
  stroke-width: 1.8;
}

.pad {
  flex: 1;
}

.tally {
  display: grid;
  place-items: center;
  height: 100%;
  padding-top: 10px;
  container-type: size;
}

.own-rank {
  position: absolute;
  top: 10px;
  left: 16px;
  font-size: 1.125rem;
}

.own-score {
  font-size: min(90cqh, 24cqw);
  letter-spacing: -0.03em;
  line-height: 1;
}

@keyframes jolt {
  25%,
  75% {
    translate: 5px;
  }

  50% {
    translate: -5px;
  }
}
</style>
