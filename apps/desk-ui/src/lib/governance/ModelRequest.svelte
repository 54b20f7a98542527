<script lang="ts">
  import { liveAgents } from '../agents/agents.ts';
  import type { Approval } from '../api/types.ts';
  import { dollars, roundDollars } from '../format/numbers.ts';
  import Facts from './Facts.svelte';
  import ModelPrice from './ModelPrice.svelte';
  import { termsOf } from './terms.ts';

  let { approval }: { approval: Approval } = $props();

  const { agentId, from, to } = $derived(termsOf('model', approval));
  const agents = liveAgents();
  const agent = $derived(agents.value?.find(({ id }) => id === agentId));
</script>

<Facts>
  <dt>From</dt>
  <dd><ModelPrice {...from} /></dd>
  <dt>To</dt>
  <dd><ModelPrice {...to} /></dd>
  {#if agent}
    <dt>Budget</dt>
    <dd>
      {agent.monthlyBudget === null ? 'No cap of its own' : `Stays ${roundDollars(agent.monthlyBudget)}`},
      with
      {dollars(agent.spent)} spent this month
    </dd>
  {/if}
</Facts>
