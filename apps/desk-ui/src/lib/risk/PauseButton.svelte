<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';

  let { of, isPaused }: { of: { market: string } | { strategy: string }; isPaused: boolean } = $props();

  const workspace = useWorkspace();
  const kind = $derived('market' in of ? 'market' : 'strategy');
  const name = $derived('market' in of ? 'this market' : of.strategy);
  // Fixed as the dialog opens, so that another person's change cannot turn a pause into a resume.
  let wanted = $state<{ paused: boolean; reason: string }>();
</script>

{#if workspace.can('trade')}
  <button onclick={() => (wanted = { paused: !isPaused, reason: '' })}>
    {isPaused ? 'Resume' : 'Pause'}
    {kind}
  </button>
{/if}
{#if wanted}
  {const verb = $derived(wanted.paused ? 'Pause' : 'Resume')}
  <FormDialog
    title="{verb} {name}?"
    action={verb}
    submit={() => dataOf(workspace.api.POST('/desk/pauses', { body: { ...of, ...wanted! } }))}
    onclose={() => (wanted = undefined)}
  >
    <p>
      {wanted.paused
        ? 'It gets no new risk, and its open orders that add risk are taken back. Positions stay open, and can be closed.'
        : 'It can get new risk again, within the limits.'}
    </p>
    <Field label="Reason (optional)"><input bind:value={wanted.reason} maxlength="2000" /></Field>
  </FormDialog>
{/if}
