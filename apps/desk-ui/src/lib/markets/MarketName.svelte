<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import MarketLink from './MarketLink.svelte';

  let { market }: { market: string } = $props();

  const { api } = useWorkspace();
  const found = new LiveQuery([], () => dataOf(api.GET('/markets/{id}', byId(market))), {
    key: () => market,
  });
</script>

<!-- For a record that carries no title. The id stands in for one that cannot be read. -->
{#if found.value}<MarketLink of={{ market, marketTitle: found.value.title }} />{:else}{market}{/if}
