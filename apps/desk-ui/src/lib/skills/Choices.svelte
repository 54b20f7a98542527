<script lang="ts">
  interface Props {
    legend: string;
    choices: readonly { value: string; label: string }[];
    chosen: string[];
  }

  let { legend, choices, chosen = $bindable() }: Props = $props();
</script>

<fieldset class="stack tight">
  <legend>{legend}</legend>
  {#each choices as { value, label } (value)}
    <label class="row"><input type="checkbox" {value} bind:group={chosen} />{label}</label>
  {/each}
</fieldset>

<style>
  fieldset {
    margin: 0;
    padding: 0;
    border: 0;
  }
  legend {
    padding: 0 0 6px;
    font-weight: 500;
  }
</style>
