<script lang="ts">
  import { untrack } from 'svelte';
  import type { Venue } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { labelOf } from '../format/words.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import { updateVenue } from './settings.ts';

  let { editing, onclose }: { editing: Venue; onclose: () => void } = $props();

  const { api, me } = useWorkspace();
  const venue = untrack(() => editing);
  const hasUrl = !['production', 'demo'].includes(venue.endpoint);
  let kind = $state(hasUrl ? 'url' : venue.endpoint);
  let url = $state(hasUrl ? venue.endpoint : '');
  let simulated = $state(hasUrl && venue.simulated);

  const save = (): Promise<unknown> =>
    updateVenue(api, venue, { endpoint: kind === 'url' ? url.trim() : kind, simulated });
</script>

<FormDialog title="The address of {labelOf(venue.venue)}" action="Save" submit={save} {onclose}>
  <Field label="Address" hint={venue.key ? 'Changing it erases the key, which was given for this one.' : ''}>
    <select bind:value={kind}>
      <option value="production">Production</option>
      {#if venue.venue === 'kalshi'}<option value="demo">The demo, with play money</option>{/if}
      {#if me.operator || hasUrl}<option value="url">Another URL</option>{/if}
    </select>
  </Field>
  {#if kind === 'url'}
    <Field label="URL"><input type="url" bind:value={url} required maxlength="500" /></Field>
    <label class="row">
      <input type="checkbox" bind:checked={simulated} /> It is a simulator, and its money is not real
    </label>
  {/if}
</FormDialog>
