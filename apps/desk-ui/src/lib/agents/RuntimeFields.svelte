<script lang="ts">
  import type { Agent } from '../api/types.ts';
  import Field from '../ui/Field.svelte';
  import Icon from '../ui/Icon.svelte';

  let { runtime = $bindable() }: { runtime: Agent['runtime'] } = $props();

  function choose(kind: string): void {
    runtime = kind === 'process' ? { kind, command: '', args: [] } : { kind: 'builtin' };
  }
</script>

<div class="pair">
  <Field label="Runtime">
    <select value={runtime.kind} onchange={({ currentTarget }) => choose(currentTarget.value)}>
      <option value="builtin">Built-in code for its role</option>
      <option value="process">A local program</option>
    </select>
  </Field>
  {#if runtime.kind === 'process'}
    <Field label="Command"><input bind:value={runtime.command} required spellcheck="false" /></Field>
  {/if}
</div>
{#if runtime.kind === 'process' && runtime.args}
  {const args = $derived(runtime.args)}
  {#each args, index (index)}
    <div class="argument">
      <Field label="Argument {index + 1}">
        <textarea bind:value={args[index]} rows="1" spellcheck="false"></textarea>
      </Field>
      <button
        type="button"
        class="quiet"
        aria-label="Remove argument {index + 1}"
        onclick={() => args.splice(index, 1)}
      >
        <Icon name="cross" />
      </button>
    </div>
  {/each}
  <p><button type="button" onclick={() => args.push('')}><Icon name="plus" /> Add an argument</button></p>
{/if}

<style>
  .argument {
    display: grid;
    grid-template-columns: 1fr auto;
    align-items: end;
    gap: 4px;
  }
</style>
