<script lang="ts">
  import { untrack } from 'svelte';
  import { dataOf } from '../api/client.ts';
  import type { Desk } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { fromHundredths, roundDollars, toHundredths } from '../format/numbers.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import { guards, isLoosened } from './guards.ts';
  import { asksForEveryOrder, limitGroups, type LimitName } from './limits.ts';

  let { desk, onclose }: { desk: Desk; onclose: () => void } = $props();

  const workspace = useWorkspace();
  const { limits, bankroll } = untrack(() => desk);
  const inPercent = { toTyped: toHundredths, fromTyped: fromHundredths };
  const all = [
    ...limitGroups
      .flatMap((group) => group.limits)
      .map(([name, label]) => ({ name, label, unit: inPercent })),
    ...guards,
  ];
  const typed = $state(
    Object.fromEntries(all.map(({ name, unit }) => [name, unit.toTyped(limits[name])])) as Record<
      keyof Desk['limits'],
      string
    >,
  );
  const changed = $derived(
    all
      .map(({ name, label, unit }) => ({ name, label, value: unit.fromTyped(typed[name]) }))
      .filter(({ name, value }) => Number(value) !== Number(limits[name])),
  );
  const loosened = $derived(
    changed
      .filter(({ name, value }) => isLoosened(name, limits[name], value))
      .map(({ label }) => label.toLowerCase()),
  );

  function inDollars(name: LimitName): string {
    const amount = (Number(bankroll) * Number.parseFloat(typed[name])) / 100;
    return Number.isFinite(amount) ? roundDollars(amount) : '–';
  }

  async function save(): Promise<void> {
    const body = Object.fromEntries(changed.map(({ name, value }) => [name, value]));
    if (changed.length > 0) await dataOf(workspace.api.PATCH('/desk/limits', { body }));
  }
</script>

<FormDialog title="Edit the limits" action="Save" submit={save} {onclose}>
  <p class="muted">
    Percentages are of the bankroll of {roundDollars(bankroll)}. A trader can tighten a limit, and only an
    owner can loosen one. An approval threshold of 0 means that every order needs approval.
  </p>
  {#each limitGroups as group (group.title)}
    <h3>{group.title}</h3>
    <div class="fields">
      {#each group.limits as [name, label] (name)}
        <Field label="{label}, %" hint={inDollars(name)}>
          <input
            bind:value={typed[name]}
            required
            inputmode="decimal"
            pattern={'\\d{1,2}(\\.\\d{1,4})?|100(\\.0{1,4})?'}
            title="A percentage from 0 to 100, such as 7.5"
          />
        </Field>
      {/each}
    </div>
  {/each}
  <h3>Guards against mistakes</h3>
  <div class="fields">
    {#each guards as { name, label, unit, hint } (name)}
      <Field label={unit.name ? `${label}, ${unit.name}` : label} {hint}>
        <input
          bind:value={typed[name]}
          required
          inputmode="decimal"
          pattern={unit.pattern}
          title={unit.help}
        />
      </Field>
    {/each}
  </div>
  {#if asksForEveryOrder(typed)}<Notice>Every order needs approval while either threshold is 0.</Notice>{/if}
  {#if loosened.length > 0}
    <Notice tone="warn">
      <strong>{workspace.can('manage') ? 'This loosens:' : 'Only an owner can loosen:'}</strong>
      {loosened.join(', ')}.
    </Notice>
  {/if}
</FormDialog>

<style>
  h3 {
    padding-top: 10px;
    border-top: 1px solid var(--line);
  }
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(135px, 1fr));
    gap: 8px 12px;
  }
</style>
