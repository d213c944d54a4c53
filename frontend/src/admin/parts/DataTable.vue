<!--
  Not ElTable, which puts the headers in a table of their own, so that a screen reader cannot name a cell's column.
  Each key of `columns` is a slot. On a phone a row becomes a block, headed by its `lead` column.
-->
<script setup lang="ts" generic="Item">
defineProps<{
  label: string
  columns: Record<string, string>
  lead: string
  rows: Item[]
  rowKey: keyof Item
  empty: string
}>()
defineSlots<Record<string, (props: { row: Item }) => unknown>>()
</script>

<template>
  <table v-if="rows.length" :aria-label="label">
    <thead>
      <tr>
        <th v-for="(heading, column) in columns" :key="column" scope="col" :class="column">{{ heading }}</th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="row in rows" :key="String(row[rowKey])">
        <td v-for="(heading, column) in columns" :key="column" :class="[column, { lead: column === lead }]" :data-heading="heading">
          <slot :name="column" :row />
        </td>
      </tr>
    </tbody>
  </table>
  <p v-else class="muted empty">{{ empty }}</p>
</template>

<style scoped>
table {
  width: 100%;
  border-collapse: collapse;
  font-size: 0.9375rem;
  font-variant-numeric: tabular-nums;
}

th {
  color: var(--muted);
  font-size: 0.8125rem;
  text-align: start;
  white-space: nowrap;
}

th,
td {
  padding: 8px;
}

tbody tr {
  border-top: 1px solid var(--line);
}

.score,
.actions {
  text-align: end;
}

.empty {
  padding: 24px 8px;
  text-align: center;
}

@media (min-width: 640px) {
  .score {
    padding-right: 24px;
  }
}

@media (max-width: 639px) {
  thead {
    display: none;
  }

  tbody tr {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 16px;
    padding: 10px 0;
  }

  tbody tr:first-child {
    border: 0;
  }

  td {
    min-width: 0;
    padding: 0;
    font-size: 0.875rem;
  }

  td.score {
    text-align: start;
  }

  td:not(.lead, .actions)::before {
    display: block;
    color: var(--muted);
    font-size: 0.75rem;
    content: attr(data-heading);
  }

  .lead {
    order: -2;
    width: 100%;
    font-size: 1rem;
  }

  tr:has(.actions) .lead {
    width: calc(100% - 112px);
  }

  .actions {
    order: -1;
    width: 96px;
  }
}
</style>
