<script lang="ts">
  import { liveAgents } from '../agents/agents.ts';
  import { describeHeartbeat } from '../agents/heartbeats.ts';
  import type { Approval } from '../api/types.ts';
  import { quantity, roundDollars } from '../format/numbers.ts';
  import { exactSpan } from '../format/time.ts';
  import { liveGoals } from '../goals/goals.ts';
  import Notice from '../ui/Notice.svelte';
  import Excerpt from './Excerpt.svelte';
  import Facts from './Facts.svelte';
  import ModelPrice from './ModelPrice.svelte';
  import RuntimeReach from './RuntimeReach.svelte';
  import { describePermission, termsOf } from './terms.ts';
  import Trial from './Trial.svelte';

  let { approval }: { approval: Approval } = $props();

  const { agent, permissions, trial } = $derived(termsOf('hire', approval));
  const { runtime } = $derived(agent);
  const agents = liveAgents();
  const goals = liveGoals();
</script>

<RuntimeReach {runtime} />
{#if permissions.length > 0}
  <Notice tone="warn">
    The role <strong>{agent.role}</strong> lets it {permissions.map(describePermission).join('; ')}.
  </Notice>
{/if}
<div class="pair">
  <Facts>
    <dt>Budget</dt>
    <dd>
      {roundDollars(agent.monthlyBudget)}
      {#if agent.monthlyTokens !== null}and {quantity(agent.monthlyTokens)} tokens{/if} a month
    </dd>
    <dt>Model</dt>
    <dd>
      {#if runtime.kind !== 'builtin' && runtime.provider && runtime.model}
        <ModelPrice provider={runtime.provider} model={runtime.model} />
      {:else}None{/if}
    </dd>
    <dt>Role</dt>
    <dd>{agent.role}</dd>
    <dt>Reports to</dt>
    <dd>{agent.reportsTo ? agents.value?.find(({ id }) => id === agent.reportsTo)?.name : 'The board'}</dd>
    <dt>Serves</dt>
    <dd>{agent.goalId ? goals.value?.find(({ id }) => id === agent.goalId)?.title : 'The mission'}</dd>
    <dt>Wakes</dt>
    <dd>
      {#each agent.heartbeats as heartbeat (heartbeat.name)}
        <p>{describeHeartbeat(heartbeat)}{heartbeat.evenIfIdle ? ', even with nothing to do' : ''}</p>
      {:else}Only for work{/each}
    </dd>
    <dt>Longest run</dt>
    <dd>{exactSpan(agent.timeoutSeconds)}</dd>
  </Facts>
  <Excerpt label="Job description" text={agent.jobDescription} />
</div>
{#if trial}<Trial {approval} {...trial} />{/if}

<style>
  .pair {
    --least: 300px;
  }
</style>
