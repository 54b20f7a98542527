<script lang="ts">
  import type { Desk } from '../api/types.ts';
  import { roundDollars, toHundredths } from '../format/numbers.ts';
  import Panel from '../ui/Panel.svelte';
  import EditLimits from './EditLimits.svelte';
  import { guards } from './guards.ts';
  import { asksForEveryOrder, limitGroups, limitInDollars } from './limits.ts';

  let { desk }: { desk: Desk } = $props();
</script>

<Panel title="Limits" flush>
  {#snippet aside()}<EditLimits {desk} />{/snippet}
  <div class="divided">
    {#each limitGroups as { title, limits } (title)}
      <div class="stack tight">
        <h3>{title}</h3>
        <dl class="facts">
          {#each limits as [name, label] (name)}
            <dt>{label}</dt>
            <dd class="figure">
              <span class="muted">{toHundredths(desk.limits[name])}% ·</span>
              {roundDollars(limitInDollars(desk, name))}
            </dd>
          {/each}
        </dl>
      </div>
    {/each}
    <div class="stack tight">
      <h3>Guards against mistakes</h3>
      <dl class="facts">
        {#each guards as { name, label, unit } (name)}
          <dt>{label}</dt>
          <dd class="figure">{unit.show(desk.limits[name])}</dd>
        {/each}
      </dl>
    </div>
    <p class="note">
      Version {desk.limitsVersion}. Percentages are of the bankroll of {roundDollars(desk.bankroll)}.
      {#if asksForEveryOrder(desk.limits)}Every order needs approval.{/if}
    </p>
  </div>
</Panel>
