<template>
  <svg viewBox="0 0 32 32" width="32" height="32" aria-hidden="true">
    <rect width="32" height="32" rx="10" />
    <path d="M5 17h5l3-8 5 15 3-7h6" />
  </svg>
</template>

<style scoped>
svg {
  flex: none;
}

rect {
  fill: var(--accent);
}

path {
  fill: none;
  stroke: var(--on-accent);
  stroke-linecap: round;
  stroke-linejoin: round;
  stroke-width: 2.6;
}
</style>
