<script lang="ts">
  import type { Desk } from '../api/types.ts';
  import Notice from '../ui/Notice.svelte';

  let { desk }: { desk: Desk } = $props();
</script>

{#if desk.source === 'practice'}
  <Notice tone="accent" banner>
    <strong>Practice markets.</strong> The markets and news are generated, so the profits are meaningless.
  </Notice>
{:else if desk.mode === 'replay'}
  <Notice tone="accent" banner>
    <strong>Replay.</strong> These are recorded markets with paper fills. No money is at stake.
  </Notice>
{/if}

{#if desk.state === 'halted'}
  <Notice tone="bad" banner><strong>The desk is halted.</strong> {desk.stateReason}</Notice>
{:else if desk.state === 'reduce-only'}
  <Notice tone="warn" banner><strong>The desk may only reduce its risk.</strong> {desk.stateReason}</Notice>
{/if}

{#if desk.feed === 'failed'}
  <Notice tone="bad" banner><strong>The feed has failed.</strong> {desk.fault}</Notice>
{:else if !desk.running}
  <Notice tone="warn" banner>
    <strong>The engine is not running.</strong> Prices stand still and proposals wait for it. {desk.fault}
  </Notice>
{:else if desk.feed === 'ended'}
  <Notice banner><strong>The replay has ended.</strong> No more prices will come.</Notice>
{/if}
