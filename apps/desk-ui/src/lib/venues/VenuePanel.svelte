<script lang="ts">
  import type { Desk, Venue } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { quantity } from '../format/numbers.ts';
  import { labelOf } from '../format/words.ts';
  import Badge from '../ui/Badge.svelte';
  import Notice from '../ui/Notice.svelte';
  import Panel from '../ui/Panel.svelte';
  import SavingSelect from '../ui/SavingSelect.svelte';
  import Account from './Account.svelte';
  import AddressDialog from './AddressDialog.svelte';
  import Differences from './Differences.svelte';
  import { feedHealthOf } from './health.ts';
  import Key from './Key.svelte';
  import Part from './Part.svelte';
  import SelectionDialog from './SelectionDialog.svelte';
  import { describeAddress, describeFilter, updateVenue } from './settings.ts';

  const WATCHED_SHOWN_MAX = 12;
  const uses = [
    ['trade', 'Trade'],
    ['prices', 'Prices only'],
    ['off', 'Off'],
  ] as const;

  let { venue, desk }: { venue: Venue; desk: Desk } = $props();

  const workspace = useWorkspace();
  const name = $derived(labelOf(venue.venue));
  const health = $derived(feedHealthOf(venue, desk.running));
  const status = $derived(desk.running && venue.use !== 'off' ? venue.status : null);
  const unshown = $derived(venue.watchlist.length - WATCHED_SHOWN_MAX);
  let editing = $state<'address' | 'markets'>();
</script>

<Panel title={name} flush>
  {#snippet aside()}
    <Badge tone={health.tone}>{health.label}</Badge>
    <SavingSelect
      label="Use of {name}"
      value={venue.use}
      options={uses}
      disabled={!workspace.can('manage')}
      save={(use) => updateVenue(workspace.api, venue, { use })}
    />
  {/snippet}
  <div class="divided">
    {#if venue.account?.differences.length}
      <Differences {venue} differences={venue.account.differences} />
    {/if}
    <Part title="Connection">
      {#snippet controls()}
        {#if desk.mode === 'paper'}<button onclick={() => (editing = 'address')}>Change address</button>{/if}
      {/snippet}
      <p>{describeAddress(venue)}</p>
      {#if status?.detail}
        <Notice tone={health.tone === 'bad' ? 'bad' : 'neutral'}>{status.detail}</Notice>
      {/if}
      {#if status?.hold}<Notice tone="warn"><strong>Orders are held:</strong> {status.hold}.</Notice>{/if}
    </Part>
    <Part title="Markets" summary={status ? `${quantity(status.markets)} followed` : undefined}>
      {#snippet controls()}<button onclick={() => (editing = 'markets')}>Choose markets</button>{/snippet}
      {#if venue.watchlist.length > 0}
        <p class="row">
          {#each venue.watchlist.slice(0, WATCHED_SHOWN_MAX) as entry, index (index)}<code>
              {entry}
            </code>{/each}
          {#if unshown > 0}<span class="muted">and {quantity(unshown)} more</span>{/if}
        </p>
      {:else if venue.filters.length === 0}
        <p class="muted">None is chosen.</p>
      {/if}
      {#each venue.filters as filter, index (index)}<p>{describeFilter(filter)}</p>{/each}
      {#each status?.warnings ?? [] as warning, index (index)}<Notice tone="warn">{warning}</Notice>{/each}
    </Part>
    <Key {venue} {desk} />
    {#if venue.account}<Account account={venue.account} />{/if}
  </div>
</Panel>

{#if editing === 'address'}
  <AddressDialog editing={venue} onclose={() => (editing = undefined)} />
{:else if editing === 'markets'}
  <SelectionDialog editing={venue} onclose={() => (editing = undefined)} />
{/if}
