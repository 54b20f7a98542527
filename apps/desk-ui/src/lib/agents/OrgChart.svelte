<script lang="ts">
  import type { Agent } from '../api/types.ts';
  import type { LiveQuery } from '../live/query.svelte.ts';
  import Empty from '../ui/Empty.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import AgentCard from './AgentCard.svelte';

  let { agents }: { agents: LiveQuery<Agent[]> } = $props();

  const seated = $derived(agents.value?.filter(({ status }) => status !== 'fired') ?? []);
  const seatedIds = $derived(new Set<string | null>(seated.map(({ id }) => id)));
  const byManager = $derived(
    Map.groupBy(seated, ({ reportsTo }) => (seatedIds.has(reportsTo) ? reportsTo : null)),
  );
</script>

{#snippet team(managerId: string | null)}
  <ul class={{ reports: managerId }}>
    {#each byManager.get(managerId) ?? [] as agent (agent.id)}
      <li>
        <div class="seat"><AgentCard {agent} /></div>
        {#if byManager.has(agent.id)}{@render team(agent.id)}{/if}
      </li>
    {/each}
  </ul>
{/snippet}

<Loaded query={agents}>
  {#if byManager.size > 0}
    <div class="chart">{@render team(null)}</div>
  {:else}
    <Empty>This company has no agents yet.</Empty>
  {/if}
</Loaded>

<style>
  .chart {
    --rule: 1px solid var(--line-strong);
    overflow-x: auto;
  }
  ul,
  li {
    position: relative;
  }
  .reports::before,
  .reports > li::before,
  .reports > li::after {
    position: absolute;
    content: '';
  }

  @media (min-width: 1201px) {
    ul {
      display: flex;
      width: max-content;
      margin: 0 auto;
    }
    .seat {
      width: 284px;
      margin: 0 auto;
      padding: 0 8px;
    }
    .reports,
    .reports > li {
      padding-top: 20px;
    }
    .reports::before,
    .reports > li::before {
      top: 0;
      left: 50%;
      height: 20px;
      border-left: var(--rule);
    }
    .reports > li::after {
      inset: 0 0 auto;
      border-top: var(--rule);
    }
    .reports > li:first-child::after {
      left: 50%;
    }
    .reports > li:last-child::after {
      right: 50%;
    }
  }

  @media (max-width: 1200px) {
    li + li,
    .reports > li {
      padding-top: 10px;
    }
    .reports > li {
      margin-left: 12px;
      padding-left: 14px;
    }
    .reports > li::before {
      inset: 0 auto 0 0;
      border-left: var(--rule);
    }
    .reports > li:last-child::before {
      height: 34px;
    }
    .reports > li::after {
      top: 34px;
      left: 0;
      width: 14px;
      border-top: var(--rule);
    }
  }
</style>
