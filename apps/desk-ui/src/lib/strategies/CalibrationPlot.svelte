<script lang="ts">
  import type { Scorecard } from '../api/types.ts';
  import { percent } from '../format/numbers.ts';

  let { calibration }: Pick<Scorecard, 'calibration'> = $props();

  const ticks = [0, 25, 50, 75, 100];
  const largest = $derived(
    Math.max(...[...calibration.market, ...calibration.strategy].map(({ count }) => count)),
  );
</script>

<figure>
  <svg viewBox="-17 -6 125 120" role="img" aria-label="How often YES paid, by what was forecast">
    {#each ticks as tick (tick)}
      <path d="M0 {tick}H100M{tick} 0V100" class="grid" />
      <text x="-3" y={101.5 - tick} text-anchor="end">{tick}%</text>
      <text x={tick} y="108" text-anchor="middle">{tick}%</text>
    {/each}
    <path d="M0 100L100 0" class="ideal" />
    {#each ['market', 'strategy'] as const as who (who)}
      {#each calibration[who] as { count, forecast, outcome } (forecast)}
        <circle
          class={who}
          cx={forecast * 100}
          cy={100 - outcome * 100}
          r={1.2 + 2.3 * Math.sqrt(count / largest)}
        >
          <title>
            The {who} said {percent(forecast)} on {count} occasions, and YES paid {percent(outcome)}.
          </title>
        </circle>
      {/each}
    {/each}
  </svg>
  <figcaption class="note">
    What was forecast, across, against how often YES paid, up. Dots are the strategy and rings the market. A
    well-calibrated forecaster lies on the diagonal.
  </figcaption>
</figure>

<style>
  figure {
    max-width: 340px;
  }
  text {
    fill: var(--muted);
    font-size: 4.2px;
  }
  path,
  circle {
    stroke-width: 0.5;
  }
  .grid {
    stroke: var(--line);
  }
  .ideal {
    stroke: var(--line-strong);
    stroke-dasharray: 2;
  }
  .market {
    fill: transparent;
    stroke: var(--muted);
  }
  .strategy {
    fill: var(--accent);
  }
</style>
