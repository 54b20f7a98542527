<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { exactDollars } from '../format/numbers.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import type { ModelName } from './terms.ts';

  let { provider, model }: ModelName = $props();

  const { api } = useWorkspace();
  const price = new LiveQuery(
    ['price', 'provider'],
    async () => (await dataOf(api.GET('/prices', { params: { query: { provider, model } } }))).items[0],
    { key: () => [provider, model] },
  );
</script>

<p>{model} at {provider}</p>
<p class="note">
  {#if price.value?.rates}
    {exactDollars(price.value.rates.input)} in and {exactDollars(price.value.rates.output)} out, a million tokens
  {:else if price.value}It has no price now.{:else if price.failure}Its price could not be read.{/if}
</p>
