<script lang="ts">
  import { smallDollars } from './amounts.ts';
  import type { CostSummary } from './budgets.ts';

  let { days }: { days: CostSummary['days'] } = $props();

  const month = $derived(days[0]!.day.slice(0, 7));
  const length = $derived(
    new Date(Date.UTC(Number(month.slice(0, 4)), Number(month.slice(5)), 0)).getUTCDate(),
  );
  const amounts = $derived(new Map(days.map(({ day, amount }) => [Number(day.slice(8)), Number(amount)])));
  const highest = $derived(Math.max(...amounts.values()));
  const readingOf = (day: number): string => `Day ${day}: ${smallDollars(amounts.get(day) ?? 0)}`;
</script>

<p class="note">The dearest day cost {smallDollars(highest)}.</p>
<div class="bars" role="img" aria-label={[...amounts.keys()].map(readingOf).join('. ')}>
  {#each { length }, index (index)}
    {const amount = $derived(amounts.get(index + 1) ?? 0)}
    <span title={readingOf(index + 1)}>
      {#if amount > 0}<i style:height="{(amount / highest) * 100}%"></i>{/if}
    </span>
  {/each}
</div>
<p class="spread note"><span>{month}-01</span><span>{month}-{length}</span></p>

<style>
  .bars {
    display: flex;
    gap: 2px;
    height: 110px;
    margin: 10px 0 4px;
    border-bottom: 1px solid var(--line-strong);
  }
  .bars span {
    display: flex;
    flex: 1;
    align-items: end;
  }
  i {
    flex: 1;
    min-height: 2px;
    border-radius: 2px 2px 0 0;
    background: var(--accent);
  }
</style>
