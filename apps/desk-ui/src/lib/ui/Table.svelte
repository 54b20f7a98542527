<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';

  interface Props {
    items: readonly Item[];
    keyOf: (item: Item) => string;
    /** A heading that starts with `#` is of a column of figures. An empty one is of buttons. */
    columns: readonly string[];
    /** One `td` for each column. On a phone the first, and any of class `wide`, take a whole line. */
    cells: Snippet<[Item]>;
  }
  let { items, keyOf, columns, cells }: Props = $props();

  const headings = $derived(
    columns.map((column) => ({ label: column.replace(/^#/, ''), isFigure: /^(#|$)/.test(column) })),
  );

  // A phone stacks the cells of a row, so each must carry its own heading.
  function labelCells(row: HTMLTableRowElement): void {
    for (const [index, { label, isFigure }] of headings.entries()) {
      row.cells[index]?.setAttribute('data-label', label);
      row.cells[index]?.toggleAttribute('data-figure', isFigure);
    }
  }
</script>

<table>
  <thead>
    <tr>
      {#each headings as { label, isFigure } (label)}
        <th scope="col" data-figure={isFigure || undefined}>
          {#if label}{label}{:else}<span class="for-readers">Actions</span>{/if}
        </th>
      {/each}
    </tr>
  </thead>
  <tbody>
    {#each items as item (keyOf(item))}
      <tr {@attach labelCells}>{@render cells(item)}</tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    overflow-wrap: normal;
  }
  th {
    color: var(--muted);
    font-size: var(--small);
    font-weight: 500;
    text-align: left;
    white-space: nowrap;
  }
  th,
  tr :global(td) {
    padding: 8px 10px;
    vertical-align: baseline;
    &:first-child {
      padding-left: 16px;
    }
    &:last-child {
      padding-right: 16px;
    }
  }
  tr :global(td:is(:first-child, .wide)) {
    overflow-wrap: anywhere;
  }
  tr :global([data-figure]) {
    font-variant-numeric: tabular-nums;
    text-align: right;
    white-space: nowrap;
  }
  tbody tr {
    border-top: 1px solid var(--line);
  }

  @media (max-width: 1000px) {
    thead {
      display: none;
    }
    tbody tr {
      display: grid;
      grid-template-columns: repeat(auto-fill, minmax(100px, 1fr));
      gap: 6px 8px;
      padding: 12px 16px;
      &:first-child {
        border-top: none;
      }
    }
    tbody tr :global(td[data-label]) {
      padding: 0;
      text-align: left;
      white-space: normal;
    }
    tr :global(time[datetime]) {
      font-variant-numeric: normal;
    }
    tr :global(td:is(:first-child, .wide)) {
      grid-column: 1 / -1;
    }
    tr :global(td:not(:first-child)::before) {
      display: block;
      color: var(--muted);
      font-size: 0.72rem;
      content: attr(data-label);
    }
  }
</style>
