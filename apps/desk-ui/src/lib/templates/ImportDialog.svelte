<script lang="ts">
  import { untrack } from 'svelte';
  import { goto } from '$app/navigation';
  import { dataOf, instanceApi } from '../api/client.ts';
  import type { components } from '../api/schema.d.ts';
  import { exactDollars } from '../format/numbers.ts';
  import { revealHidden } from '../skills/skills.ts';
  import Dialog from '../ui/Dialog.svelte';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import Notice from '../ui/Notice.svelte';
  import type { LoadedTemplate } from './loaded.ts';

  let { loaded, onclose }: { loaded: LoadedTemplate; onclose: () => void } = $props();

  const { template, inputs: asked } = untrack(() => loaded);
  const inputs = $state(Object.fromEntries(asked.map((input) => [input.name, input.default ?? ''])));
  let name = $state('');
  let paused = $state(false);
  let approve = $state(false);
  let preview = $state.raw<components['schemas']['ImportPreview']>();
  const body = $derived({ template, inputs, name: name.trim() || undefined, paused, approve });

  async function look(): Promise<void> {
    approve = false;
    preview = await dataOf(instanceApi.POST('/api/v1/imports/preview', { body }));
  }

  async function create(): Promise<void> {
    const { companyId } = await dataOf(instanceApi.POST('/api/v1/imports', { body }));
    await goto(`/c/${companyId}`);
  }
</script>

<Dialog title="Import a template" {onclose}>
  {#if preview}
    <Form action="Import" submit={create} oncancel={() => (preview = undefined)}>
      <h3>{preview.name}</h3>
      <p>{preview.mission}</p>
      <ul aria-label="Agents">
        {#each preview.agents as agent, index (index)}
          <li class="spread">
            <span>{agent.name} <span class="note">{agent.role}, {agent.runtime}</span></span>
            <span class="figure">
              {agent.monthlyBudget === null ? 'No cap' : `${exactDollars(agent.monthlyBudget)} a month`}
            </span>
          </li>
        {/each}
      </ul>
      <p class="muted">{preview.facts.join(' ')}</p>
      {#if preview.skillFiles}
        <details>
          <summary>Its skills, which its agents get at once</summary>
          <pre>{revealHidden(preview.skillFiles)}</pre>
        </details>
      {/if}
      {#each preview.holds as { summary, shown }, index (index)}
        <div class="stack tight">
          <strong>{summary}</strong>
          <pre>{revealHidden(shown)}</pre>
        </div>
      {/each}
      {#if preview.holds.length > 0}
        <label class="row">
          <input type="checkbox" bind:checked={approve} />I have read these. Turn them on now
        </label>
        <p class="note">Otherwise each stays off, and waits in the inbox.</p>
      {/if}
      {const warnings = $derived([...loaded.warnings, ...preview.warnings])}
      {#if warnings.length > 0}
        <Notice tone="warn">
          {#each warnings as warning, index (index)}<p>{warning}</p>{/each}
        </Notice>
      {/if}
    </Form>
  {:else}
    <Form action="Preview" submit={look} oncancel={onclose}>
      <Field label="Name" hint="Left empty, it is the template's own.">
        <input bind:value={name} maxlength="200" />
      </Field>
      {#each asked as input (input.name)}
        <Field label={input.label}>
          <input bind:value={inputs[input.name]} required={input.default !== ''} />
        </Field>
      {/each}
      <label class="row"><input type="checkbox" bind:checked={paused} />Start with every agent paused</label>
    </Form>
  {/if}
</Dialog>
