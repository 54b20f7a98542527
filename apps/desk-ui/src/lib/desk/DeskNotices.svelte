<script lang="ts">
  import type { Desk } from '../api/types.ts';
  import UnknownNotice from '../orders/UnknownNotice.svelte';
  import Notice from '../ui/Notice.svelte';
  import ModeNotice from './ModeNotice.svelte';

  let { desk }: { desk: Desk } = $props();
</script>

<ModeNotice {desk} />
{#if desk.mode === 'live'}<UnknownNotice />{/if}

{#if desk.state === 'halted'}
  <Notice tone="bad" banner>
    <strong>The desk is halted.</strong>
    {desk.stateReason}
    {#if desk.workingOrders > 0}<p>Until its venue confirms the cancel, an order may still fill.</p>{/if}
  </Notice>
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
