<script lang="ts">
  import { onMount } from 'svelte';
  import { dataOf, instanceApi } from '#lib/api/client.ts';
  import Entries from '#lib/audit/Entries.svelte';
  import { describeGaps, type Finding } from '#lib/audit/finding.ts';
  import Verification from '#lib/audit/Verification.svelte';
  import RestoredTokens from '#lib/instance/RestoredTokens.svelte';
  import StatusPanels from '#lib/instance/StatusPanels.svelte';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import Loaded from '#lib/ui/Loaded.svelte';

  const POLL_MS = 5_000;
  const status = new LiveQuery([], () => dataOf(instanceApi.GET('/api/v1/status')));

  onMount(() => {
    // Live updates belong to a company, and this page to none.
    const timer = setInterval(() => status.refresh(), POLL_MS);
    return () => clearInterval(timer);
  });

  async function check(): Promise<Finding> {
    const { whole, chains } = await dataOf(instanceApi.GET('/api/v1/audit/verification'));
    const gaps = chains.find(({ companyId }) => companyId === null)?.gaps ?? [];
    const detail = [...chains.flatMap(({ problem }) => problem ?? []), describeGaps(gaps)].join(' ');
    return {
      isSound: whole,
      headline: whole ? 'Every audit chain is whole.' : 'An audit chain is broken.',
      detail,
    };
  }
</script>

<svelte:head><title>Instance · Vigil</title></svelte:head>

<main class="stack">
  <div class="spread">
    <h1>Instance</h1>
    <a class="link" href="/">Back to the desk</a>
  </div>
  <Loaded query={status}>
    {#snippet children(value)}
      <RestoredTokens />
      <StatusPanels status={value} />
      <Verification {check} />
      <Entries read={(query) => dataOf(instanceApi.GET('/api/v1/audit', { params: { query } }))} />
    {/snippet}
  </Loaded>
</main>

<style>
  main {
    max-width: 64rem;
    margin-inline: auto;
    padding: 1.5rem 1rem;
  }
</style>
