<script lang="ts">
  import { diffLines } from 'diff';

  /** Comparing two long texts with little in common would hold up the page. */
  const CHANGED_LINES_MAX = 1_000;

  let { before, after }: { before: string; after: string } = $props();

  const ended = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`);
  const parts = $derived(
    diffLines(ended(before), ended(after), { maxEditLength: CHANGED_LINES_MAX }) ?? [
      { value: before, added: false, removed: true },
      { value: after, added: true, removed: false },
    ],
  );
</script>

<div class="diff card">
  {#each parts as { value, added, removed }, index (index)}
    {#if added}<ins><span class="for-readers">Added: </span>{value}</ins>
    {:else if removed}<del><span class="for-readers">Removed: </span>{value}</del>
    {:else}<p>{value}</p>{/if}
  {/each}
</div>

<style>
  .diff {
    overflow: clip;
  }
  .diff > * {
    position: relative;
    display: block;
    padding: 2px 10px 2px 24px;
    text-decoration: none;
    white-space: pre-wrap;
    &::before {
      position: absolute;
      left: 9px;
    }
  }
  ins {
    background: var(--good-wash);
    &::before {
      content: '+' / '';
    }
  }
  del {
    background: var(--bad-wash);
    &::before {
      content: '−' / '';
    }
  }
</style>
