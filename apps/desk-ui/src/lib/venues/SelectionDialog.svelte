<script lang="ts">
  import { untrack } from 'svelte';
  import type { Venue } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { labelOf } from '../format/words.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Icon from '../ui/Icon.svelte';
  import { MARKETS_MAX_DEFAULT, updateVenue, type Filter } from './settings.ts';

  const NUMBER = { inputmode: 'decimal', pattern: '\\d+(\\.\\d{1,6})?', title: 'A number' } as const;
  const hints = {
    kalshi: 'Tickers of markets or events, one on each line.',
    polymarket: 'Slugs of markets or events, or condition ids, one on each line.',
  };

  type TypedFilter = Record<keyof Filter, string>;

  const typedOf = (filter: Filter): TypedFilter => ({
    series: filter.series ?? '',
    tag: filter.tag ?? '',
    volumeMin: filter.volumeMin ?? '',
    closesWithinHours: String(filter.closesWithinHours ?? ''),
    marketsMax: String(filter.marketsMax ?? MARKETS_MAX_DEFAULT),
  });
  const filterOf = (typed: TypedFilter): Filter => ({
    series: typed.series.trim() || undefined,
    tag: typed.tag.trim() || undefined,
    volumeMin: typed.volumeMin || undefined,
    closesWithinHours: typed.closesWithinHours ? Number(typed.closesWithinHours) : undefined,
    marketsMax: Number(typed.marketsMax),
  });

  let { editing, onclose }: { editing: Venue; onclose: () => void } = $props();

  const { api } = useWorkspace();
  const venue = untrack(() => editing);
  let watched = $state(venue.watchlist.join('\n'));
  const filters = $state(venue.filters.map(typedOf));

  function save(): Promise<unknown> {
    const watchlist = [...new Set(watched.split(/[\s,]+/).filter(Boolean))];
    return updateVenue(api, venue, { watchlist, filters: filters.map(filterOf) });
  }
</script>

<FormDialog title="Markets at {labelOf(venue.venue)}" action="Save" submit={save} {onclose}>
  <p class="muted">The desk follows the watchlist, what each filter finds, and whatever it holds.</p>
  <Field label="Watchlist" hint={hints[venue.venue]}>
    <textarea bind:value={watched} rows="4" spellcheck="false"></textarea>
  </Field>
  {#each filters as filter, index (filter)}
    <div class="card pair" role="group" aria-label="Filter {index + 1}">
      <Field label="Series"><input bind:value={filter.series} maxlength="200" placeholder="Any" /></Field>
      <Field label="Tag"><input bind:value={filter.tag} maxlength="200" placeholder="Any" /></Field>
      <Field label="Least daily volume">
        <input bind:value={filter.volumeMin} {...NUMBER} placeholder="Any" />
      </Field>
      <Field label="Closes within, hours">
        <input bind:value={filter.closesWithinHours} {...NUMBER} placeholder="Any" />
      </Field>
      <Field label="Most markets">
        <input bind:value={filter.marketsMax} required inputmode="numeric" pattern={'\\d+'} />
      </Field>
      <button type="button" onclick={() => filters.splice(index, 1)}>Remove filter</button>
    </div>
  {/each}
  <p>
    <button type="button" onclick={() => filters.push(typedOf({}))}>
      <Icon name="plus" /> Add filter
    </button>
  </p>
</FormDialog>

<style>
  .pair {
    --least: 125px;
    align-items: end;
    padding: 12px;
  }
</style>
