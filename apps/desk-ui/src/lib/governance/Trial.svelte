<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import type { Approval } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { exactDollars } from '../format/numbers.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Loaded from '../ui/Loaded.svelte';
  import Status from '../ui/Status.svelte';
  import Excerpt from './Excerpt.svelte';

  let { approval, task, budget }: { approval: Approval; task: string; budget: string } = $props();

  const workspace = useWorkspace();
  const query = new LiveQuery(
    ['ticket', 'run', 'cost'],
    () => dataOf(workspace.api.GET('/approvals/{id}/trial', byId(approval.id))),
    { key: () => approval.id },
  );
</script>

<section class="stack tight" aria-label="Trial">
  <Loaded {query}>
    {#snippet children({ ticketId, ticketStatus, result, lastRun, cost })}
      <div class="row">
        <h3>Trial</h3>
        <Status status={ticketStatus} />
        <span class="muted">It cost {exactDollars(cost)} of at most {exactDollars(budget)}.</span>
        <a class="link" href={workspace.href('tickets', ticketId)}>Ticket</a>
        {#if lastRun}
          <a class="link" href={workspace.href('agents', approval.subjectId, 'runs', lastRun.id)}>
            Transcript
          </a>
        {/if}
      </div>
      <div class="pair">
        <Excerpt label="Task" text={task} />
        {#if result !== null}<Excerpt label="Result" text={result} />
        {:else if lastRun?.summary}<Excerpt
            label="No result. Its last run ended with"
            text={lastRun.summary}
          />
        {:else}<p class="muted">{lastRun ? 'It is working on it.' : 'It has not started.'}</p>{/if}
      </div>
    {/snippet}
  </Loaded>
</section>

<style>
  section {
    padding-top: 12px;
    border-top: 1px solid var(--line);
  }
  .pair {
    --least: 300px;
  }
</style>
