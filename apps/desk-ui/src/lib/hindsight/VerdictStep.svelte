<script lang="ts">
  import type { Order, Schemas, Verdict } from '../api/types.ts';
  import LimitUse from '../approvals/LimitUse.svelte';
  import { dollars, percent } from '../format/numbers.ts';
  import Depth from '../markets/Depth.svelte';
  import { sentencesOf } from '../orders/terms.ts';
  import Status from '../ui/Status.svelte';
  import Step from './Step.svelte';

  interface Props {
    verdict: Verdict;
    outcome: Order['outcome'];
    isSecond: boolean;
    limits: Schemas['Limits'] | undefined;
  }
  let { verdict, outcome, isSecond, limits }: Props = $props();
</script>

<Step icon="gauge" title={isSecond ? 'Second verdict' : 'Verdict'} by={{ name: 'The gate' }} at={verdict.at}>
  <p>
    <Status status={verdict.status} /> It could lose {dollars(verdict.worstLoss)}.
    {sentencesOf([...verdict.denials, ...verdict.approvalReasons])}
  </p>
  <details open={!isSecond}>
    <summary class="note">The book and the limits at that moment</summary>
    <div class="pair" style:--least="260px">
      <Depth depth={verdict.depth} {outcome} levelsMax={5} />
      <div class="stack">
        {#if verdict.limitUse.length > 0}<LimitUse {verdict} />{/if}
        {#if limits}
          <p class="note">
            Version {verdict.limitsVersion} of the limits: a person approved new risk above {percent(
              limits.approvalPerEvent,
            )} in an event or {percent(limits.approvalPerDesk)} across the desk.
          </p>
        {/if}
      </div>
    </div>
  </details>
</Step>

<style>
  .pair {
    margin-top: 10px;
  }
</style>
