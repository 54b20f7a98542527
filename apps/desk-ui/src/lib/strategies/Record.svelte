<script lang="ts">
  import type { Scorecard } from '../api/types.ts';
  import { cents, quantity } from '../format/numbers.ts';
  import Notice from '../ui/Notice.svelte';
  import CalibrationPlot from './CalibrationPlot.svelte';

  let { scorecard }: { scorecard: Scorecard } = $props();

  const score = (value: number): string => value.toFixed(4).replace('-', '−');
  const comparisons = $derived([
    ['Brier score', scorecard.brier],
    ['Log score', scorecard.log],
  ] as const);
</script>

{#snippet estimate(
  { value, interval }: NonNullable<Scorecard['closingLineValue']>,
  show: (value: number) => string,
)}
  {show(value)}{#if interval}<span class="muted">
      &ensp;({interval.map((end) => show(end)).join(' to ')})
    </span>{/if}
{/snippet}

<div class="stack">
  <Notice tone={scorecard.verdict.edge ? 'good' : 'neutral'}>{scorecard.verdict.sentence}</Notice>
  {#if scorecard.forecasts > 0}
    <div class="pair" style:--least="260px">
      <div class="stack">
        <dl class="facts">
          <dt>Settled forecasts</dt>
          <dd>{quantity(scorecard.forecasts)}</dd>
          <dt>Settled events</dt>
          <dd>{quantity(scorecard.events)}</dd>
          {#each comparisons as [label, comparison] (label)}
            {#if comparison}
              <dt>{label}</dt>
              <dd>
                {score(comparison.strategy)} <span class="muted">market {score(comparison.market)}</span>
              </dd>
              <dt>Gain on the market</dt>
              <dd>{@render estimate(comparison.gain, score)}</dd>
            {/if}
          {/each}
          {#if scorecard.closingLineValue}
            <dt>Closing-line value</dt>
            <dd>{@render estimate(scorecard.closingLineValue, cents)}</dd>
          {/if}
        </dl>
        <p class="note">
          Lower scores are better. Brackets hold 95% intervals, bootstrapped by event. Closing-line value is
          how far the price went on to move toward a forecast. None of these counts fees or spreads.
        </p>
      </div>
      <CalibrationPlot calibration={scorecard.calibration} />
    </div>
  {/if}
</div>
