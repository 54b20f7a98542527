<script lang="ts">
  import Field from '../ui/Field.svelte';
  import Icon from '../ui/Icon.svelte';

  let { args = $bindable() }: { args: string[] } = $props();
</script>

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

<style>
  .argument {
    display: grid;
    grid-template-columns: 1fr auto;
    align-items: end;
    gap: 4px;
  }
</style>
