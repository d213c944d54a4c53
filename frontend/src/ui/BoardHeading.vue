<script setup lang="ts">
defineProps<{ title: string }>()
</script>

<template>
  <div class="heading">
    <h2>{{ title }}</h2>
    <slot />
  </div>
</template>

<style scoped>
.heading {
  display: flex;
  align-items: center;
  justify-content: space-between;
  gap: 12px;
  min-height: 44px;
  padding: 0 4px;
}

h2 {
  font-size: 1.25rem;
  overflow-wrap: anywhere;
}
</style>
