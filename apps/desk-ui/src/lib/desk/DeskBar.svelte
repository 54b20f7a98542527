<script lang="ts">
  import type { Desk } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { date, timeOfDay } from '../format/time.ts';
  import { labelOf } from '../format/words.ts';
  import Badge from '../ui/Badge.svelte';
  import Status from '../ui/Status.svelte';
  import VenueTroubles from '../venues/VenueTroubles.svelte';
  import FeedState from './FeedState.svelte';
  import Speed from './Speed.svelte';
  import StateControls from './StateControls.svelte';

  let { desk }: { desk: Desk } = $props();

  const workspace = useWorkspace();
  const isHalting = $derived(desk.state === 'halted' && desk.workingOrders > 0);
  const pauses = $derived(desk.paused.markets.length + desk.paused.strategies.length);
</script>

<section aria-label="Desk" class={{ real: desk.money === 'real' }}>
  <div class="row state">
    {#if desk.money === 'real'}
      <strong class="money">Real money</strong>
    {:else if desk.money === 'simulated'}
      <Badge tone="accent">Simulated money</Badge>
    {:else}
      <Badge tone="accent">{desk.source === 'practice' ? 'Practice' : labelOf(desk.mode)}</Badge>
    {/if}
    <Status
      status={desk.state}
      label={isHalting ? `Halting, ${desk.workingOrders} unconfirmed` : undefined}
    />
  </div>
  <div class="row clock">
    {#if desk.clock}
      <time class="figure" datetime={desk.clock} title="The desk's clock">
        <span class="muted day">{date(desk.clock)}</span>
        <strong>{timeOfDay(desk.clock)}</strong> <span class="muted">UTC</span>
      </time>
    {/if}
    {#if desk.mode === 'replay'}<Speed speed={desk.speed} />{/if}
    <FeedState {desk} />
    <VenueTroubles {desk} />
    {#if pauses > 0}<a href={workspace.href('risk')}><Badge tone="warn">{pauses} paused</Badge></a>{/if}
  </div>
  <div class="row controls"><StateControls {desk} /></div>
</section>

<style>
  section {
    display: grid;
    grid-template: 'state clock controls' / auto 1fr auto;
    align-items: center;
    gap: 2px 16px;
    min-height: 52px;
    padding: 6px var(--gutter);
    border-bottom: 1px solid var(--line);
    background: var(--surface);
  }
  .real {
    border-block: 3px solid var(--bad);
  }
  .money {
    padding: 2px 8px;
    border-radius: 5px;
    background: var(--bad);
    color: var(--on-solid);
    font-size: 0.75rem;
    letter-spacing: 0.04em;
    text-transform: uppercase;
    white-space: nowrap;
  }
  .state {
    grid-area: state;
  }
  .clock {
    grid-area: clock;
    gap: 4px 12px;
  }
  .clock :global(select) {
    field-sizing: content;
  }
  .controls {
    grid-area: controls;
  }

  @media (max-width: 800px) {
    section {
      --control: 34px;
      grid-template: 'state controls' 'clock clock' / 1fr auto;
      column-gap: 6px;
      padding-bottom: 2px;
    }
    .state,
    .controls {
      gap: 4px;
    }
    .clock {
      --control: 28px;
      gap: 2px 8px;
      font-size: var(--small);
    }
    .clock :global(select) {
      padding-block: 0;
      border-color: transparent;
      font-size: inherit;
    }
    .day {
      display: none;
    }
  }
</style>
