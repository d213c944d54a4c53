<!-- Text in which `backticks` mark what to type. -->
<script setup lang="ts">
defineProps<{ text: string }>()
</script>

<template>
  <component :is="index % 2 ? 'code' : 'span'" v-for="(part, index) in text.split('`')" :key="index">{{ part }}</component>
</template>
