<script setup lang="ts">
import { watchEffect } from 'vue'
import './theme.css'
import { info } from './game'
import { t } from './messages'
import PagePreferences from './PagePreferences.vue'
import ProblemNotice from './ProblemNotice.vue'
import PulseLogo from './PulseLogo.vue'

const links = { click: './', runner: 'runner', boards: 'boards' }
const { page } = defineProps<{ page: keyof typeof links }>()

watchEffect(() => (document.title = `${t.value.pages[page]} · Pulseboard`))
</script>

<template>
  <div class="shell">
    <header>
      <p class="brand"><PulseLogo /><span class="wordmark">Pulseboard</span></p>
      <nav v-if="page !== 'boards' || info?.demo" :aria-label="t.navigation">
        <a v-for="(href, name) in links" :key="name" :href :aria-current="name === page ? 'page' : undefined">{{ t.pages[name] }}</a>
      </nav>
      <PagePreferences class="tools" />
    </header>
    <main>
      <h1 class="visually-hidden">{{ t.pages[page] }}</h1>
      <ProblemNotice />
      <slot />
    </main>
  </div>
</template>

<style scoped>
.shell {
  display: flex;
  flex-direction: column;
  max-width: 1040px;
  min-height: 100dvh;
  margin: 0 auto;
  padding: env(safe-area-inset-top) max(var(--gutter), env(safe-area-inset-right)) 0 max(var(--gutter), env(safe-area-inset-left));
}

header {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 0 clamp(4px, 2.5vw - 4px, 28px);
  padding: clamp(4px, 2vh - 8px, 16px) 0;
}

.brand {
  display: flex;
  align-items: center;
  gap: 10px;
  font: 800 1.25rem var(--display);
  letter-spacing: -0.03em;
}

nav {
  display: flex;
}

nav a {
  padding: 11px clamp(6px, 2vw, 14px);
  color: var(--muted);
  font-size: 0.9375rem;
  font-weight: 700;
  text-decoration: none;
  white-space: nowrap;
}

nav a:hover,
nav a[aria-current] {
  color: var(--ink);
}

nav a[aria-current] {
  text-decoration: underline 3px var(--accent);
  text-underline-offset: 8px;
}

.tools {
  margin-left: auto;
}

main {
  display: flex;
  flex: 1;
  flex-direction: column;
  padding-bottom: max(var(--gutter), env(safe-area-inset-bottom));
}

@media (max-width: 559px) {
  header:has(nav) .wordmark {
    display: none;
  }
}

@media (max-width: 359px) {
  header:has(nav) .brand {
    display: none;
  }
}
</style>
