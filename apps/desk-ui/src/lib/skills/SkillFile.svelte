<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import { revealHidden } from './skills.ts';

  let { id, path }: { id: string; path: string } = $props();

  const { api } = useWorkspace();

  async function readWhole(): Promise<string | null> {
    let whole = '';
    for (let offset: number | null = 0; offset !== null;) {
      const params = { path: { id }, query: { path, offset } };
      const part: { text: string | null; nextOffset: number | null } = await dataOf(
        api.GET('/skills/{id}/file', { params }),
      );
      if (part.text === null) return null;
      whole += part.text;
      offset = part.nextOffset;
    }
    return whole;
  }
  const query = new LiveQuery([], readWhole, { key: () => [id, path] });
</script>

<Loaded {query}>
  {#snippet children(text)}
    {#if text === null}
      <p class="muted">This file is not text, so it cannot be shown.</p>
    {:else}
      {const shown = $derived(revealHidden(text))}
      {#if shown !== text}<Notice tone="warn">
          It holds invisible characters, shown here as ⟨U+…⟩.
        </Notice>{/if}
      <pre>{shown}</pre>
    {/if}
  {/snippet}
</Loaded>
