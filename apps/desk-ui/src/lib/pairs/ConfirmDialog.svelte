<script lang="ts">
  import { untrack } from 'svelte';
  import { byId, dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import { directionOf, type Pair } from './pairs.ts';

  let { pair: current, onclose }: { pair: Pair; onclose: () => void } = $props();

  const workspace = useWorkspace();
  // What is confirmed is what was read, even if the rules change while this is open.
  const pair = untrack(() => current);
  let direction = $state(pair.inverted === null ? '' : String(pair.inverted));
  let note = $state('');

  const isTurned = $derived(pair.inverted !== null && direction !== String(pair.inverted));
  const needsNote = $derived(pair.verdict === 'different' || isTurned);

  function confirm(): Promise<unknown> {
    const body = { inverted: direction === 'true', wordingHash: pair.wordingHash, note };
    return dataOf(workspace.api.POST('/pairs/{id}/confirm', { ...byId(pair.id), body }));
  }
</script>

<FormDialog title="Confirm this pair?" action="Confirm the pair" submit={confirm} {onclose}>
  <p>
    Strategies may then trade one market against the other. If the two settle differently, both legs can lose.
  </p>
  {#if pair.verdict === 'different'}<Notice tone="bad">{pair.findings[0]?.text}</Notice>{/if}
  <Field label="Direction">
    <select bind:value={direction} required>
      {#if pair.inverted === null}<option value="" disabled>Choose one</option>{/if}
      {#each [false, true] as inverted (inverted)}
        <option value={String(inverted)}>{directionOf(inverted)}</option>
      {/each}
    </select>
  </Field>
  <Field label="Note" hint={needsNote ? 'Say why, since this is not what was proposed.' : 'Optional.'}>
    <input bind:value={note} required={needsNote} maxlength="2000" />
  </Field>
</FormDialog>
