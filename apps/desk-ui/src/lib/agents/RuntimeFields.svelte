<script lang="ts">
  import { untrack } from 'svelte';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import ArgumentFields from './ArgumentFields.svelte';
  import ModelFields from './ModelFields.svelte';
  import { blankRuntime, runtimeKinds, type Runtime, type RuntimeKind } from './runtimes.ts';

  let { runtime = $bindable() }: { runtime: Runtime } = $props();

  const { me } = useWorkspace();
  const firstKind = untrack(() => runtime.kind);
  // Only the operator may start a program or call an address.
  const kinds = Object.entries(runtimeKinds).filter(
    ([kind]) => me.operator || ['builtin', 'model', firstKind].includes(kind),
  );

  /** A field that is emptied is left out, since the API takes neither null nor blank for it. */
  function setOptional(field: 'command' | 'network' | 'stepsMax', value: string | number | boolean): void {
    runtime = { ...runtime, [field]: value || undefined };
  }
</script>

<div class="pair">
  <Field label="Runtime" hint={runtimeKinds[runtime.kind].hint}>
    <select bind:value={() => runtime.kind, (kind: RuntimeKind) => (runtime = blankRuntime(kind, runtime))}>
      {#each kinds as [kind, { label }] (kind)}<option value={kind}>{label}</option>{/each}
    </select>
  </Field>
  {#if runtime.kind === 'process' || runtime.kind === 'acp'}
    <Field label="Command"><input bind:value={runtime.command} required spellcheck="false" /></Field>
  {:else if runtime.kind === 'claude-code' || runtime.kind === 'codex'}
    <Field label="Command">
      <input
        value={runtime.command}
        oninput={({ currentTarget }) => setOptional('command', currentTarget.value)}
        placeholder="Found on the PATH"
        spellcheck="false"
      />
    </Field>
  {:else if runtime.kind === 'http'}
    <Field label="Address"><input type="url" bind:value={runtime.url} required maxlength="2000" /></Field>
  {:else if runtime.kind === 'model'}
    <Field label="Most steps in a run">
      <input
        type="number"
        value={runtime.stepsMax}
        oninput={({ currentTarget }) => setOptional('stepsMax', currentTarget.valueAsNumber)}
        min="1"
        max="200"
        placeholder="30"
      />
    </Field>
  {/if}
</div>
{#if (runtime.kind === 'process' || runtime.kind === 'acp') && runtime.args}
  <ArgumentFields bind:args={runtime.args} />
{/if}
{#if runtime.kind !== 'builtin'}
  <ModelFields
    bind:provider={runtime.provider}
    bind:model={runtime.model}
    optional={['process', 'acp', 'http'].includes(runtime.kind)}
  />
{/if}
{#if runtime.kind !== 'builtin' && runtime.kind !== 'model' && runtime.kind !== 'http'}
  <label class="row">
    <input
      type="checkbox"
      checked={runtime.network}
      onchange={({ currentTarget }) => setOptional('network', currentTarget.checked)}
    />
    Let it reach the network, and not only Vigil
  </label>
{/if}

<style>
  .pair {
    align-items: start;
  }
</style>
