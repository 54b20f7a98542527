<script lang="ts">
  import { goto } from '$app/navigation';
  import { onMount } from 'svelte';
  import { dataOf, instanceApi } from '#lib/api/client.ts';
  import { liveCompanies } from '#lib/company/companies.ts';
  import NewCompany from '#lib/company/NewCompany.svelte';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import SignOut from '#lib/people/SignOut.svelte';
  import Doorway from '#lib/ui/Doorway.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';

  const POLL_MS = 3_000;

  const companies = liveCompanies();
  const me = new LiveQuery([], () => dataOf(instanceApi.GET('/api/v1/me')));

  $effect(() => {
    const newest = companies.value?.[0];
    if (newest) void goto(`/c/${newest.id}`, { replace: true });
  });

  onMount(() => {
    // With no company there is no live stream to say that one has been imported.
    const timer = setInterval(() => companies.refresh(), POLL_MS);
    return () => clearInterval(timer);
  });
</script>

{#if companies.value?.length === 0}
  <Doorway title="No company yet">
    <Loaded query={me}>
      {#snippet children({ operator, email })}
        {#if operator}<NewCompany />{:else}<p>
            Ask the owner of a company to add <strong>{email}</strong> to it.
          </p>{/if}
      {/snippet}
    </Loaded>
    <p><SignOut /></p>
  </Doorway>
{:else if companies.failure}
  <Doorway title="The desk could not be opened"><p role="alert">{companies.failure.message}</p></Doorway>
{/if}
