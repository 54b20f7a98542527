<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { levels, type Level } from '../company/access.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { labelOf } from '../format/words.ts';
  import Dialog from '../ui/Dialog.svelte';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import { linkTo } from './links.ts';
  import ShownOnce from './ShownOnce.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const { api } = useWorkspace();
  const body = $state<{ email: string; level: Level }>({ email: '', level: 'viewer' });
  let link = $state<string>();

  async function invite(): Promise<void> {
    link = await linkTo((await dataOf(api.POST('/invitations', { body }))).path);
  }
</script>

{#if link}
  <ShownOnce
    title="The invitation for {body.email}"
    label="Link"
    secret={link}
    hint="Send it to them yourself. It works once, within a week, and is not shown again."
    {onclose}
  />
{:else}
  <Dialog title="Invite a person" {onclose}>
    <Form action="Make invitation" submit={invite} oncancel={onclose}>
      <Field label="Email" hint="They sign in with it. Vigil sends no mail.">
        <input type="email" bind:value={body.email} required />
      </Field>
      <Field label="Access level" hint={levels[body.level]}>
        <select bind:value={body.level}>
          {#each Object.keys(levels) as each (each)}<option value={each}>{labelOf(each)}</option>{/each}
        </select>
      </Field>
    </Form>
  </Dialog>
{/if}
