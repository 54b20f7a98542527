<script lang="ts">
  import { useWorkspace } from '../company/workspace.ts';
  import Notice from '../ui/Notice.svelte';
  import Panel from '../ui/Panel.svelte';
  import { changesOf, type PairSide } from './pairs.ts';
  import SideFacts from './SideFacts.svelte';

  let { venue, side }: { venue: string; side: PairSide } = $props();

  const workspace = useWorkspace();
  const changes = $derived(changesOf(side));
  // With its year, since two editions of one contest can differ in nothing else.
  const closeFormat = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
</script>

<Panel title={venue}>
  {#snippet aside()}<span class="note"><SideFacts {side} /></span>{/snippet}
  <div class="stack">
    <div>
      <h3><a href={workspace.href('markets', side.id)}>{side.title}</a></h3>
      <p class="note">{side.id}</p>
      <p class="note">
        {side.closeAt ? `Closes ${closeFormat.format(new Date(side.closeAt))}` : 'No close time'}
      </p>
    </div>
    {#if changes}
      <Notice tone="warn">
        <div class="stack tight">
          <strong>Changed since it was confirmed</strong>
          {#each changes.removed as sentence, index (index)}<p>Was: <del>{sentence}</del></p>{/each}
          {#each changes.added as sentence, index (index)}<p>Now: <ins>{sentence}</ins></p>{/each}
          {#if changes.removed.length + changes.added.length === 0}
            <p>Only the order or the spacing of its sentences has changed.</p>
          {/if}
        </div>
      </Notice>
    {/if}
    {#if side.rules}
      <p class="written">{side.rules}</p>
    {:else}
      <p class="muted">The desk has no rules for this market. Read them at the venue.</p>
    {/if}
  </div>
</Panel>

<style>
  ins {
    text-decoration: none;
  }
</style>
