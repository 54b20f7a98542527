<script lang="ts">
  import { dataOf, instanceApi } from '../api/client.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import { Attempt } from '../ui/attempt.svelte.ts';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import ImportDialog from './ImportDialog.svelte';
  import type { LoadedTemplate } from './loaded.ts';
  import { uploadsOf } from './uploads.ts';

  const bundled = new LiveQuery([], () => dataOf(instanceApi.GET('/api/v1/templates')));
  const uploading = new Attempt();
  let source = $state('');
  let loaded = $state.raw<LoadedTemplate>();

  async function read(
    body: { source: string } | { files: { path: string; base64: string }[] },
  ): Promise<void> {
    loaded = await dataOf(instanceApi.POST('/api/v1/templates/read', { body }));
  }

  async function upload({ currentTarget: input }: { currentTarget: HTMLInputElement }): Promise<void> {
    const { files } = input;
    if (files?.length) await uploading.run(async () => read({ files: await uploadsOf(files) }));
    // So that the same file, once mended, can be chosen again.
    input.value = '';
  }
</script>

<Loaded query={bundled}>
  {#snippet children({ items })}
    <ul class="stack">
      {#each items.toSorted((a, b) => Number(b.id.endsWith('fund')) - Number(a.id.endsWith('fund'))) as { id, name, description } (id)}
        <li class="stack tight">
          <div class="spread">
            <h3>{name}</h3>
            <ActionButton act={() => read({ source: id })}>
              Choose <span class="for-readers">{name}</span>
            </ActionButton>
          </div>
          <p class="muted">{description}</p>
        </li>
      {/each}
    </ul>
  {/snippet}
</Loaded>

<details>
  <summary>Your own template, or a Paperclip package</summary>
  <div class="stack">
    <Field label="A file" hint="JSON or YAML."><input type="file" onchange={upload} /></Field>
    <Field label="A folder"><input type="file" webkitdirectory onchange={upload} /></Field>
    {#if uploading.problem}<Notice tone="bad">{uploading.problem}</Notice>{/if}
    <Form action="Read it" submit={() => read({ source })}>
      <Field label="A git URL, or a path on the server"><input bind:value={source} required /></Field>
    </Form>
  </div>
</details>

{#if loaded}<ImportDialog {loaded} onclose={() => (loaded = undefined)} />{/if}
