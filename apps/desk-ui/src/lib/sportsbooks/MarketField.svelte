<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { PAGE_SIZE_MAX, type Market } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { labelOf } from '../format/words.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Field from '../ui/Field.svelte';
  import Loaded from '../ui/Loaded.svelte';

  const PAGES_MAX = 20;

  let { value = $bindable(), status }: { value: string; status?: Market['status'] } = $props();

  const { api } = useWorkspace();
  const markets = new LiveQuery([], async () => {
    const all: Market[] = [];
    let cursor: string | null | undefined;
    for (let count = 0; count < PAGES_MAX && cursor !== null; count++) {
      const query = { limit: PAGE_SIZE_MAX, cursor, status };
      const page = await dataOf(api.GET('/markets', { params: { query } }));
      all.push(...page.items);
      cursor = page.nextCursor;
    }
    return all.sort((a, b) => a.title.localeCompare(b.title));
  });
</script>

<Loaded query={markets}>
  {#snippet children(all)}
    <Field label="Market">
      <select bind:value required>
        {#each Map.groupBy(all, (market) => `${labelOf(market.venue)}, ${market.status}`) as [label, group] (label)}
          <optgroup {label}>
            {#each group as { id, title } (id)}<option value={id}>{title}</option>{/each}
          </optgroup>
        {/each}
      </select>
    </Field>
  {/snippet}
</Loaded>
