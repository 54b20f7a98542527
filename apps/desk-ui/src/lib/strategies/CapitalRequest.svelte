<script lang="ts">
  import type { Approval } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { roundDollars } from '../format/numbers.ts';
  import Verdict from './Verdict.svelte';

  let { approval }: { approval: Approval } = $props();

  const workspace = useWorkspace();
  const changes = $derived(
    approval.terms.changes as { name: string; version: string; from: string; to: string }[],
  );
  const capital = (amount: string): string => (Number(amount) > 0 ? roundDollars(amount) : 'none');
</script>

{#each changes as { name, version, from, to } (name)}
  <div class="stack tight">
    <p class="spread">
      <span>
        <a class="link" href={workspace.href('strategies', name)}><strong>{name}</strong></a>
        <span class="note">version {version}</span>
      </span>
      <span class="figure">from {capital(from)} to <strong>{capital(to)}</strong></span>
    </p>
    {#if approval.status === 'pending'}<Verdict {name} />{/if}
  </div>
{/each}
<p class="note">
  Capital is the most that a strategy may have at risk. With none, it is scored and never traded.
</p>
