<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import { revealHidden } from '../skills/skills.ts';
  import Dialog from '../ui/Dialog.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import { decode, save, textOf } from './downloads.ts';

  const SHOWN_BYTES_MAX = 200_000;

  let { ticketId, path, onclose }: { ticketId: string; path: string; onclose: () => void } = $props();

  const { api } = useWorkspace();
  const query = new LiveQuery([], async () => {
    const params = { path: { id: ticketId }, query: { path } };
    return decode(await dataOf(api.GET('/tickets/{id}/workspace/file', { params })));
  });
</script>

<Dialog title={path} {onclose}>
  <Loaded {query}>
    {#snippet children(file)}
      {const isLarge = $derived(file.bytes.length > SHOWN_BYTES_MAX)}
      {const text = $derived(isLarge ? undefined : textOf(file))}
      <div class="stack">
        <div><button onclick={() => save(file)}>Download</button></div>
        {#if text}
          <pre>{revealHidden(text)}</pre>
        {:else}
          <p class="muted">
            It is {isLarge ? 'too large to show here' : text === '' ? 'empty' : 'not text'}.
          </p>
        {/if}
      </div>
    {/snippet}
  </Loaded>
</Dialog>
