<script lang="ts">
  import type { Venue } from '../api/types.ts';
  import { dollars } from '../format/numbers.ts';
  import When from '../ui/When.svelte';
  import Part from './Part.svelte';

  let { account }: { account: NonNullable<Venue['account']> } = $props();
</script>

<Part title="Account">
  <dl class="facts">
    <dt>Last agreed with the ledger</dt>
    <dd>
      {#if account.agreedAt}<When at={account.agreedAt} relative />{:else}Not yet{/if}
    </dd>
    {#each account.shards as { shard, cash } (shard)}
      <dt>Cash in shard {shard}</dt>
      <dd class="figure">{dollars(cash)}</dd>
    {/each}
  </dl>
  {#if account.ignoredMarkets.length > 0}
    <p class="note">Held before the desk opened, so kept out of the ledger and not traded:</p>
    <p class="row">
      {#each account.ignoredMarkets as market (market)}<code>{market}</code>{/each}
    </p>
  {/if}
</Part>
