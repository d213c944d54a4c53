<script setup lang="ts">
import { formatNumber } from '../../ui/i18n'
import type { Reading } from '../../ui/reading'
import type { Status } from '../api'
import { t } from '../messages'
import CodeText from '../parts/CodeText.vue'
import ViewHeading from '../parts/ViewHeading.vue'
import WhenRead from '../parts/WhenRead.vue'
import FigureList from './FigureList.vue'
import FindingList from './FindingList.vue'
import LevelTag from './LevelTag.vue'
import LiveChart from './LiveChart.vue'
import type { Sample } from './samples'

defineProps<{ status: Reading<Status>; samples: Sample[] }>()
</script>

<template>
  <ViewHeading :title="t.overview.title">
    <p v-if="status.result" class="hint">
      <bdi>{{ t.overview.server(status.result.game, status.result.build, formatNumber(status.result.sockets)) }}</bdi>
    </p>
  </ViewHeading>

  <WhenRead v-slot="{ result: { notifications, removals, webhooks, findings } }" :reading="status">
    <div class="columns charts">
      <LiveChart :title="t.overview.online" :samples measure="online" :empty="t.loading" />
      <LiveChart :title="t.overview.clickRate" :samples measure="clickRate" :empty="t.loading" />
      <LiveChart :title="t.overview.removalDelay" :samples measure="removalDelay" unit=" ms" :empty="t.overview.noRemovals" />
    </div>

    <div class="columns">
      <section class="card stack" :aria-label="t.notifications.title">
        <div class="cluster apart">
          <h2>{{ t.notifications.title }}</h2>
          <LevelTag v-if="notifications.arriving" level="ok">{{ t.notifications.arriving }}</LevelTag>
          <LevelTag v-else level="warning">{{ t.notifications.missing }}</LevelTag>
        </div>
        <FigureList :figures="[[t.notifications.byNotification, removals.notification], [t.notifications.bySweep, removals.sweep]]" />
        <p v-if="notifications.arriving" class="hint">{{ t.notifications.purpose }}</p>
        <p v-else>
          {{ t.notifications.effect }}
          <CodeText :text="notifications.fix ? t.notifications.fix(notifications.fix) : t.notifications.unknownCause" />
        </p>
      </section>

      <section class="card stack" :aria-label="t.webhooks.title">
        <h2>{{ t.webhooks.title }}</h2>
        <FigureList v-if="webhooks.enabled || webhooks.backlog" :figures="[[t.webhooks.backlog, webhooks.backlog], [t.webhooks.dropped, webhooks.dropped]]" />
        <p class="hint"><CodeText :text="!webhooks.enabled ? t.webhooks.off : webhooks.backlog ? t.webhooks.waiting : t.webhooks.clear" /></p>
      </section>
    </div>

    <section class="card stack" :aria-label="t.health.title">
      <h2>{{ t.health.title }}</h2>
      <FindingList :findings />
    </section>
  </WhenRead>
</template>

<style scoped>
.charts {
  --column: 230px;
}
</style>
