<script lang="ts">
  import type { Heartbeat } from '../api/types.ts';
  import Field from '../ui/Field.svelte';
  import Icon from '../ui/Icon.svelte';

  const HOUR_SECONDS = 3_600;

  let { heartbeats = $bindable(), canCost }: { heartbeats: Heartbeat[]; canCost: boolean } = $props();

  function timed({ name, evenIfIdle }: Heartbeat, kind: string): Heartbeat {
    return kind === 'cron'
      ? { name, evenIfIdle, cron: '0 9 * * 1-5', timeZone: 'UTC' }
      : { name, evenIfIdle, everySeconds: HOUR_SECONDS };
  }
</script>

{#each heartbeats as heartbeat, index (index)}
  <fieldset class="card" aria-label="Heartbeat {index + 1}">
    <div class="pair">
      <Field label="Heartbeat"><input bind:value={heartbeat.name} required maxlength="60" /></Field>
      <Field label="Timing">
        <select
          value={heartbeat.cron === undefined ? 'interval' : 'cron'}
          onchange={({ currentTarget }) => (heartbeats[index] = timed(heartbeat, currentTarget.value))}
        >
          <option value="interval">At an interval</option>
          <option value="cron">On a schedule</option>
        </select>
      </Field>
      {#if heartbeat.cron === undefined}
        <Field label="Seconds between">
          <input type="number" bind:value={heartbeat.everySeconds} required min="1" />
        </Field>
      {:else}
        <Field label="Cron pattern"><input bind:value={heartbeat.cron} required spellcheck="false" /></Field>
        <Field label="Time zone">
          <input
            bind:value={() => heartbeat.timeZone, (zone) => (heartbeat.timeZone = zone || undefined)}
            placeholder="UTC"
          />
        </Field>
      {/if}
    </div>
    <button
      type="button"
      class="quiet"
      aria-label="Remove heartbeat"
      onclick={() => heartbeats.splice(index, 1)}
    >
      <Icon name="cross" />
    </button>
    {#if canCost}
      <label class="row">
        <input
          type="checkbox"
          bind:checked={() => heartbeat.evenIfIdle ?? false, (on) => (heartbeat.evenIfIdle = on || undefined)}
        />
        Run even when nothing is new
      </label>
    {/if}
  </fieldset>
{/each}
<p>
  <button type="button" onclick={() => heartbeats.push(timed({ name: '' }, 'interval'))}>
    <Icon name="plus" /> Add a heartbeat
  </button>
</p>

<style>
  fieldset {
    --least: 170px;
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: start;
    gap: 4px;
    margin: 0;
    padding: 10px 4px 12px 12px;
  }
</style>
