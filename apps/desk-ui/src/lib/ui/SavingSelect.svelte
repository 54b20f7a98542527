<script lang="ts" generics="Value extends string">
  import { Attempt } from './attempt.svelte.ts';

  interface Props {
    label: string;
    value: Value;
    options: readonly (readonly [value: Value, label: string])[];
    disabled?: boolean;
    save: (value: Value) => Promise<unknown>;
  }
  let { label, value, options, disabled = false, save }: Props = $props();

  const attempt = new Attempt();

  async function choose(select: HTMLSelectElement): Promise<void> {
    const chosen = select.value as Value;
    await attempt.run(() => save(chosen));
    if (attempt.problem) select.value = value;
    // The arrow keys can move on while a choice is still being saved.
    else if (select.value !== chosen) await choose(select);
  }
</script>

<select
  aria-label={label}
  {value}
  {disabled}
  onchange={({ currentTarget }) => attempt.isBusy || choose(currentTarget)}
>
  {#each options as [each, words] (each)}<option value={each}>{words}</option>{/each}
</select>
{#if attempt.problem}<p role="alert">{attempt.problem}</p>{/if}

<style>
  p {
    color: var(--bad);
    font-size: var(--small);
  }
</style>
