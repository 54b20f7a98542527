<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const { api, me } = useWorkspace();
  let url = $state('');
  let name = $state('');
  let ownNetwork = $state(false);

  async function add(): Promise<void> {
    const feed = await dataOf(
      api.POST('/feeds', { body: { url, name: name.trim() || undefined, ownNetwork } }),
    );
    // The feed's row shows how the read went.
    if (!feed.waiting) api.POST('/feeds/{id}/read', byId(feed.id)).catch(() => undefined);
  }
</script>

<FormDialog title="Add a feed" action="Add" submit={add} {onclose}>
  <Field label="Address" hint="Of an RSS, Atom, RDF or JSON feed. Every member and agent can see it.">
    <input bind:value={url} required maxlength="2000" inputmode="url" autocapitalize="off" />
  </Field>
  <Field label="Name" hint="Shown as the source of its items. Its host, if left empty.">
    <input bind:value={name} maxlength="200" />
  </Field>
  {#if me.operator}
    <label class="row"><input type="checkbox" bind:checked={ownNetwork} /> It is on my own network</label>
  {/if}
</FormDialog>
