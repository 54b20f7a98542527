<script lang="ts">
  import { untrack } from 'svelte';
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import type { Feed } from './feeds.ts';

  let { editing, onclose }: { editing: Feed | undefined; onclose: () => void } = $props();

  const { api, me } = useWorkspace();
  const stored = untrack(() => editing);
  let key = $state('');
  let queries = $state(stored?.search?.queries.join('\n') ?? '');
  let requestsPerDay = $state(String(stored?.search?.requestsPerDay ?? 100));
  let url = $state(stored?.url ?? '');
  let ownNetwork = $state(stored?.ownNetwork ?? false);

  function save(): Promise<unknown> {
    const body = {
      key: key || undefined,
      queries: queries.split('\n').flatMap((line) => line.trim() || []),
      requestsPerDay: Number(requestsPerDay),
      url: url.trim() || undefined,
      ownNetwork,
    };
    return dataOf(api.PUT('/news-search', { body }));
  }
</script>

<FormDialog title="The news search" action="Save" submit={save} {onclose}>
  {#if !isSecureContext}
    <Notice tone="bad">This page came over plain HTTP, so anyone on the network could read the key.</Notice>
  {/if}
  <Field
    label="NewsAPI key"
    hint="It is stored encrypted and is never shown again.{stored
      ? ' Leave it empty to keep the stored one.'
      : ''}"
  >
    <input type="password" bind:value={key} required={!stored} autocomplete="off" />
  </Field>
  <Field label="Requests a day" hint="At most this many, evenly spaced. Keep it within your plan.">
    <input bind:value={requestsPerDay} required inputmode="numeric" pattern={'\\d{1,4}'} />
  </Field>
  <Field label="Other queries" hint="One a line. The desk's open markets are always searched for.">
    <textarea bind:value={queries} rows="3"></textarea>
  </Field>
  {#if me.operator}
    <Field
      label="Address"
      hint="Empty for NewsAPI. Another service must answer as it does, and needs its key entered again."
    >
      <input bind:value={url} maxlength="2000" inputmode="url" autocapitalize="off" />
    </Field>
    <label class="row"><input type="checkbox" bind:checked={ownNetwork} /> It is on my own network</label>
  {/if}
</FormDialog>
