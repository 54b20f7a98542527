<script lang="ts">
  import { onMount, untrack, type Snippet } from 'svelte';
  import { isDatabaseDown } from '../api/database.svelte.ts';
  import { setWorkspace, Workspace } from '../company/workspace.ts';
  import Doorway from '../ui/Doorway.svelte';
  import Notice from '../ui/Notice.svelte';
  import Shell from './Shell.svelte';

  const DESK_POLL_MS = 5_000;

  let { companyId, children }: { companyId: string; children: Snippet } = $props();

  const workspace = setWorkspace(new Workspace(untrack(() => companyId)));
  const failure = $derived(
    workspace.companyQuery.failure ?? workspace.deskQuery.failure ?? workspace.meQuery.failure,
  );
  const isShutOut = $derived([400, 403, 404].includes(workspace.companyQuery.failure?.status ?? 0));

  onMount(() => {
    // An engine that has died sends no word of it.
    const timer = setInterval(() => document.hidden || workspace.deskQuery.refresh(), DESK_POLL_MS);
    return () => clearInterval(timer);
  });
</script>

{#if workspace.isReady && !isShutOut}
  <Shell>{@render children()}</Shell>
{:else if failure}
  <Doorway title="This company could not be opened">
    {#if !isDatabaseDown()}<Notice tone="bad">
        {failure.message}
        {failure.mayPass ? 'Trying again…' : ''}
      </Notice>{/if}
    <a class="link" href="/">Go to your companies</a>
  </Doorway>
{/if}
