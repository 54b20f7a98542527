<script lang="ts">
  import { dataOf, instanceApi } from '../api/client.ts';
  import { Failure } from '../api/failure.ts';
  import { levels, type Level } from '../company/access.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { labelOf } from '../format/words.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const { api, me } = useWorkspace();
  let name = $state('');
  let email = $state('');
  let level = $state<Level>('viewer');

  function unlessKnownAlready(error: unknown): void {
    if (!(error instanceof Failure && error.status === 409)) throw error;
  }

  async function add(): Promise<void> {
    if (me.operator)
      await dataOf(instanceApi.POST('/api/v1/people', { body: { name, email } })).catch(unlessKnownAlready);
    await dataOf(api.POST('/members', { body: { email, level } }));
  }
</script>

<FormDialog title="Add a person" action="Add person" submit={add} {onclose}>
  {#if me.operator}<Field label="Name"><input bind:value={name} required maxlength="200" /></Field>{/if}
  <Field
    label="Email"
    hint={me.operator
      ? 'No mail is sent: give them a sign-in link.'
      : 'The operator must have added them first.'}
  >
    <input type="email" bind:value={email} required />
  </Field>
  <Field label="Access level" hint={levels[level]}>
    <select bind:value={level}>
      {#each Object.keys(levels) as each (each)}<option value={each}>{labelOf(each)}</option>{/each}
    </select>
  </Field>
</FormDialog>
