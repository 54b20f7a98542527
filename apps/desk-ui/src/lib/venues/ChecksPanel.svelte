<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import type { Diagnosis } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { labelOf } from '../format/words.ts';
  import { Attempt } from '../ui/attempt.svelte.ts';
  import Badge from '../ui/Badge.svelte';
  import Empty from '../ui/Empty.svelte';
  import Notice from '../ui/Notice.svelte';
  import Panel from '../ui/Panel.svelte';
  import When from '../ui/When.svelte';

  const marks = { failed: ['bad', 'Failed'], warning: ['warn', 'Warning'], ok: ['good', 'Passed'] } as const;
  const worstFirst = Object.keys(marks);

  const { api } = useWorkspace();
  const attempt = new Attempt();
  let found = $state.raw<{ at: string; checks: Diagnosis[] }>();

  async function check(): Promise<void> {
    found = undefined;
    const { items } = await dataOf(api.GET('/doctor'));
    const checks = items.toSorted((a, b) => worstFirst.indexOf(a.status) - worstFirst.indexOf(b.status));
    found = { at: new Date().toISOString(), checks };
  }
</script>

<Panel title="Checks" flush>
  {#snippet aside()}
    {#if found}<span class="note">Run <When at={found.at} relative /></span>{/if}
    <button aria-busy={attempt.isBusy} onclick={() => attempt.run(check)}>Run checks</button>
  {/snippet}
  <div aria-live="polite">
    {#if attempt.problem}
      <div class="divided"><div><Notice tone="bad">{attempt.problem}</Notice></div></div>
    {:else if attempt.isBusy}
      <Empty>Asking the venues…</Empty>
    {:else if !found}
      <Empty>Checks the clock, region, key, balances and allowances at each venue. No order is placed.</Empty>
    {:else if found.checks.length === 0}
      <Empty>Every venue is off.</Empty>
    {:else}
      <ul class="divided">
        {#each found.checks as { venue, check, status, detail, remedy }, index (index)}
          {const [tone, label] = $derived(marks[status])}
          <li class="spread">
            <div>
              <p><strong>{labelOf(venue)}: {check}</strong> <span class="muted">{detail}</span></p>
              {#if remedy}<p>{remedy}</p>{/if}
            </div>
            <Badge {tone}>{label}</Badge>
          </li>
        {/each}
      </ul>
    {/if}
  </div>
</Panel>

<style>
  strong {
    margin-right: 4px;
  }
</style>
