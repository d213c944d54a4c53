<script setup lang="ts">
import { ElButton, ElConfigProvider } from 'element-plus'
import en from 'element-plus/es/locale/lang/en'
import ko from 'element-plus/es/locale/lang/ko'
import zh from 'element-plus/es/locale/lang/zh-cn'
import PagePreferences from '../ui/PagePreferences.vue'
import { language } from '../ui/preferences'
import PulseLogo from '../ui/PulseLogo.vue'
import { t } from './messages'
import { linkTo, route, sections } from './route'
import { signedIn, signOut } from './session'
import SignedIn from './SignedIn.vue'
import SignIn from './SignIn.vue'

const elementLocales = { en, zh, ko }
</script>

<template>
  <ElConfigProvider :locale="elementLocales[language]">
    <div class="shell">
      <header>
        <p class="brand"><PulseLogo />{{ t.console }}</p>
        <nav v-if="signedIn" :aria-label="t.console">
          <a v-for="section in sections" :key="section" :href="linkTo(section)" :aria-current="section === route.section ? 'page' : undefined">
            {{ t[section].title }}
          </a>
        </nav>
        <PagePreferences class="tools" />
        <ElButton v-if="signedIn" text @click="signOut">{{ t.signIn.leave }}</ElButton>
      </header>
      <main class="stack" tabindex="-1">
        <SignedIn v-if="signedIn" />
        <SignIn v-else />
      </main>
    </div>
  </ElConfigProvider>
</template>

<style scoped>
.shell {
  max-width: 1120px;
  margin: 0 auto;
  padding: env(safe-area-inset-top) max(var(--gutter), env(safe-area-inset-right)) max(24px, env(safe-area-inset-bottom))
    max(var(--gutter), env(safe-area-inset-left));
}

header {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  padding: 10px 0 18px;
}

.brand {
  display: flex;
  align-items: center;
  gap: 8px;
  font: 800 1.125rem var(--display);
}

.tools {
  margin-left: auto;
}

nav {
  display: flex;
  margin-left: 28px;
  padding: 3px;
  border-radius: var(--radius);
  background: var(--sunken);
}

nav a {
  flex: auto;
  padding: 10px clamp(4px, 2vw, 18px);
  border-radius: 11px;
  color: var(--muted);
  font-size: 0.9375rem;
  font-weight: 700;
  text-align: center;
  text-decoration: none;
}

nav a[aria-current] {
  background: var(--surface);
  color: var(--ink);
}

@media (max-width: 799px) {
  nav {
    order: 1;
    width: 100%;
    margin: 6px 0 0;
  }

  header .el-button {
    padding: 0 6px;
  }
}
</style>
