<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import type { Desk, Venue } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { labelOf } from '../format/words.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import When from '../ui/When.svelte';
  import KeyDialog from './KeyDialog.svelte';
  import Part from './Part.svelte';
  import { byVenue } from './settings.ts';

  const withoutKey = {
    kalshi: 'None. Prices are polled without one. A key streams them, and is needed to go live.',
    polymarket: 'None. Prices need none. A key is needed to go live.',
  };

  let { venue, desk }: { venue: Venue; desk: Desk } = $props();

  const { api } = useWorkspace();
  let asked = $state<'set' | 'remove'>();
</script>

<Part title="Key">
  {#snippet controls()}
    {#if venue.key}<button class="danger" onclick={() => (asked = 'remove')}>Remove key</button>{/if}
    <button onclick={() => (asked = 'set')}>{venue.key ? 'Replace key' : 'Add key'}</button>
  {/snippet}
  {#if venue.key}
    <p>{venue.key.label}</p>
    <p class="note">Stored <When at={venue.key.updatedAt} /> UTC. It cannot be read back.</p>
  {:else}
    <p class="muted">{desk.mode === 'paper' ? withoutKey[venue.venue] : 'None.'}</p>
  {/if}
</Part>

{#if asked === 'set'}
  <KeyDialog {venue} onclose={() => (asked = undefined)} />
{:else if asked === 'remove'}
  <FormDialog
    title="Remove the {labelOf(venue.venue)} key?"
    action="Remove"
    look="destroy"
    submit={() => dataOf(api.DELETE('/venues/{venue}/key', byVenue(venue)))}
    onclose={() => (asked = undefined)}
  >
    <p>This desk's copy is erased. The key itself stays valid at the venue.</p>
    {#if venue.account}
      <p>The desk also lets go of the account, and cannot trade there again. Switch the venue off first.</p>
    {/if}
  </FormDialog>
{/if}
