<script lang="ts">
  import { untrack } from 'svelte';
  import { byId, dataOf } from '../api/client.ts';
  import type { Schemas } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';

  interface Props {
    current: Schemas['Repository'] | null;
    /** Left out for the company's. */
    ticketId?: string;
    onclose: () => void;
  }
  let { current, ticketId, onclose }: Props = $props();

  const { api, me } = useWorkspace();
  let url = $state(untrack(() => current?.url ?? ''));
  let branch = $state(untrack(() => current?.branch ?? ''));

  function submit(): Promise<unknown> {
    const body = { url: url.trim(), branch: branch.trim() || null };
    return dataOf(
      ticketId
        ? api.PUT('/tickets/{id}/repository', { ...byId(ticketId), body })
        : api.PUT('/repository', { body }),
    );
  }
</script>

<FormDialog title="Set a git repository" action="Save" {submit} {onclose}>
  <p>
    {ticketId ? 'This ticket and its sub-tickets each get' : 'Each ticket that has not begun gets'} a branch of
    it. Vigil only reads the repository, and every member and agent can read its files.
  </p>
  <Field
    label="Address"
    hint="An https address that needs no password{me.operator ? ', or the full path of a folder' : ''}."
  >
    <input bind:value={url} required maxlength="2000" autocapitalize="off" spellcheck="false" />
  </Field>
  <Field label="Branch" hint="Where tickets start from. Its default branch, if left empty.">
    <input bind:value={branch} maxlength="200" autocapitalize="off" spellcheck="false" />
  </Field>
</FormDialog>
