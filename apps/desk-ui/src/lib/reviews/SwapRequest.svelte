<script lang="ts">
  import type { Agent, Approval } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Contest from './Contest.svelte';
  import Findings from './Findings.svelte';
  import type { Comparison, Finding } from './words.ts';

  type Party = Pick<Agent, 'id' | 'name' | 'jobDescription' | 'runtime'>;
  interface Terms {
    incumbent: Party;
    successor: Party;
    effects: string[];
    grounds: Finding[];
    comparison: Comparison;
  }

  let { approval }: { approval: Approval } = $props();

  const workspace = useWorkspace();
  const { incumbent, successor, effects, grounds, comparison } = $derived(approval.terms as unknown as Terms);
  const runtimeOf = ({ runtime }: Party): string =>
    [runtime.kind, 'model' in runtime && runtime.model].filter(Boolean).join(', ');
</script>

<div class="stack">
  <div class="stack tight">
    <h3>Where <a href={workspace.href('agents', incumbent.id)}>{incumbent.name}</a> fell short</h3>
    <Findings findings={grounds} />
  </div>
  <div class="stack tight">
    <h3>How <a href={workspace.href('agents', successor.id)}>{successor.name}</a> did beside it</h3>
    <Contest {comparison} />
  </div>
  <div class="stack tight">
    <h3>If you approve</h3>
    <p>
      {incumbent.name} is fired, and {successor.name} takes its post, budget, tickets and notes. You can undo this
      by reinstating {incumbent.name}. Rejecting dismisses {successor.name}.
    </p>
    {#each effects as effect (effect)}<p><strong>{effect}</strong></p>{/each}
    {#if runtimeOf(successor) !== runtimeOf(incumbent)}
      <p><strong>The runtime changes from {runtimeOf(incumbent)} to {runtimeOf(successor)}.</strong></p>
    {/if}
  </div>
  {#if successor.jobDescription !== incumbent.jobDescription}
    {#each [successor, incumbent] as { id, name, jobDescription } (id)}
      <details>
        <summary>Job description of {name}</summary>
        <p class="written">{jobDescription}</p>
      </details>
    {/each}
  {/if}
</div>
