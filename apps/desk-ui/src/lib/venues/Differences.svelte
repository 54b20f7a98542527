<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import type { Difference, Venue } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { labelOf } from '../format/words.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import DifferenceTable from './DifferenceTable.svelte';
  import { byVenue } from './settings.ts';

  let { venue, differences }: { venue: Venue; differences: Difference[] } = $props();

  const workspace = useWorkspace();
  const name = $derived(labelOf(venue.venue));
  // Fixed when the dialog opens, so that nobody accepts a figure that changed under their finger.
  let seen = $state.raw<Difference[]>();
  let isTransfer = $state(false);

  function accept(accepted: Difference[]): Promise<unknown> {
    const body = { differences: accepted, isTransfer };
    return dataOf(workspace.api.POST('/venues/{venue}/accept-figures', { ...byVenue(venue), body }));
  }
</script>

<div class="stack tight">
  <Notice tone="bad">
    <strong>The ledger and {name} disagree.</strong> The whole desk may only reduce until it is resumed, and
    takes no new risk there until they agree. Look at the account's history at {name}.
  </Notice>
  <DifferenceTable {name} {differences} />
  {#if workspace.can('manage')}
    <p><button onclick={() => (seen = differences)}>Accept the venue's figures</button></p>
  {/if}
</div>

{#if seen}
  {const accepted = $derived(seen)}
  <FormDialog
    title="Accept the venue's figures?"
    action="Correct the ledger"
    look="destroy"
    submit={() => accept(accepted)}
    onclose={() => (seen = undefined)}
  >
    <p>
      The ledger is corrected to the figures of {name}, and the difference is booked as unexplained. Nothing
      is traded. {#if workspace.desk?.state !== 'active'}The desk takes no new risk until you also resume it.{/if}
    </p>
    <DifferenceTable {name} differences={accepted} />
    {#if accepted.some(({ kind }) => kind === 'cash')}
      <label class="row">
        <input type="checkbox" bind:checked={isTransfer} /> The cash was a deposit or a withdrawal, and is no profit
        or loss
      </label>
    {/if}
  </FormDialog>
{/if}
