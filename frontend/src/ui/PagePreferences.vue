<script setup lang="ts">
import { t } from './messages'
import { language, languageNames, theme } from './preferences'

const shortNames = { en: 'EN', zh: '中', ko: '한' }
</script>

<template>
  <div class="preferences">
    <div class="control language">
      <span aria-hidden="true">{{ shortNames[language] }}</span>
      <select v-model="language" :aria-label="t.language">
        <option v-for="(name, code) in languageNames" :key="code" :value="code" :lang="code">{{ name }}</option>
      </select>
    </div>
    <button
      type="button"
      class="control"
      :aria-label="t.darkTheme"
      :aria-pressed="theme === 'dark'"
      @click="theme = theme === 'dark' ? 'light' : 'dark'"
    >
      <svg viewBox="0 0 20 20" width="20" height="20" aria-hidden="true">
        <circle cx="10" cy="10" r="8" fill="none" stroke="currentColor" stroke-width="2" />
        <path d="M10 2a8 8 0 0 1 0 16z" fill="currentColor" />
      </svg>
    </button>
  </div>
</template>

<style scoped>
.preferences {
  display: flex;
}

.control {
  position: relative;
  display: grid;
  place-items: center;
  width: 40px;
  height: 44px;
  padding: 0;
  border: 0;
  border-radius: var(--radius);
  background: none;
  font-size: 0.875rem;
  font-weight: 700;
  cursor: pointer;
}

/* The native picker does the work, under a label short enough for a narrow phone. */
select {
  position: absolute;
  inset: 0;
  width: 100%;
  background: var(--surface);
  font-size: 1rem;
  opacity: 0;
  cursor: pointer;
}

.language:has(:focus-visible) {
  outline: 3px solid var(--ink);
}
</style>
