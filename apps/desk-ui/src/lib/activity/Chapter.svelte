<script lang="ts">
  import { hourAndMinute } from '../format/time.ts';
  import MarketLink from '../markets/MarketLink.svelte';
  import ResultSource from '../markets/ResultSource.svelte';
  import Icon from '../ui/Icon.svelte';
  import type { IconName } from '../ui/icons.ts';
  import Profit from '../ui/Profit.svelte';
  import type { Tone } from '../ui/tone.ts';
  import type { Beat, Step } from './story.ts';

  let { beats }: { beats: readonly Beat[] } = $props();

  const marks: Record<Step, [IconName, Tone]> = {
    signal: ['signal', 'neutral'],
    forecast: ['forecast', 'neutral'],
    proposal: ['propose', 'neutral'],
    held: ['clock', 'warn'],
    approved: ['check', 'good'],
    accepted: ['audit', 'good'],
    denied: ['cross', 'bad'],
    provisional: ['clock', 'accent'],
    fill: ['orders', 'accent'],
    voided: ['cross', 'bad'],
    unfilled: ['cross', 'warn'],
    settlement: ['goal', 'accent'],
  };
</script>

<li>
  <h3 class="note"><MarketLink of={beats[0]!} /></h3>
  <ol>
    {#each beats as { key, step, at, who, did, settlement } (key)}
      {const [icon, tone] = $derived(marks[step])}
      <li class="beat">
        <span class="mark" data-tone={tone}><Icon name={icon} size={12} /></span>
        <p>
          <strong>{who}</strong>
          {did}
          {#if settlement}
            <strong><Profit amount={settlement.profit} /></strong> after fees.
            <ResultSource source={settlement.resultSource} />
          {/if}
        </p>
        <time class="note figure" datetime={at} title={at}>{hourAndMinute(at)}</time>
      </li>
    {/each}
  </ol>
</li>

<style>
  h3 {
    margin-bottom: 4px;
    font-weight: 500;
  }
  .beat {
    position: relative;
    display: grid;
    grid-template-columns: 20px minmax(0, 1fr) auto;
    align-items: start;
    gap: 9px;
    padding: 3px 0;
    animation: arrive 0.6s;
    &:not(:last-child)::before {
      position: absolute;
      inset: 23px auto -3px 9.5px;
      border-left: 1px solid var(--line);
      content: '';
    }
  }
  .mark {
    display: grid;
    place-items: center;
    height: 20px;
    border-radius: 50%;
    background: var(--wash);
    color: var(--tone);
  }
  time {
    padding-top: 1px;
  }
  @keyframes arrive {
    from {
      opacity: 0;
    }
  }
</style>
