<script lang="ts">
  import type { Desk } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Notice from '../ui/Notice.svelte';
  import StartPaper from './StartPaper.svelte';

  let { desk }: { desk: Desk } = $props();

  const workspace = useWorkspace();
  const hasSimulatedPrices = $derived(
    workspace.venues.value?.some(({ use, simulated }) => use !== 'off' && simulated),
  );
</script>

<!-- Real money turns the bar red instead. A red banner that never leaves would hide those that are alarms. -->
{#if desk.money === 'simulated'}
  <Notice tone="accent" banner>
    <strong>This money is simulated.</strong> The desk trades as a live one does, but no real money is at stake.
  </Notice>
{:else if desk.mode === 'paper'}
  <Notice tone="accent" banner>
    <strong>Paper desk.</strong> Live prices and paper fills. No money is at stake.
    {#if hasSimulatedPrices}Prices from a simulator or a demo are not real ones.{/if}
  </Notice>
{:else if desk.mode === 'replay'}
  <Notice tone="accent" banner>
    <div class="row">
      <p>
        {#if desk.source === 'practice'}
          <strong>Practice markets.</strong> The markets and news are generated, so the profits are meaningless.
        {:else}
          <strong>Replay.</strong> These are recorded markets with paper fills. No money is at stake.
        {/if}
      </p>
      <StartPaper look="link" />
    </div>
  </Notice>
{/if}

<style>
  .row {
    row-gap: 0;
  }
</style>
