<script lang="ts">
  import { untrack } from 'svelte';
  import { dataOf } from '../api/client.ts';
  import { PAGE_SIZE_MAX } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { dayAndMinute } from '../format/time.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import MarketField from './MarketField.svelte';
  import type { GameMatch } from './types.ts';

  // No game has one of these as its id.
  const [NO_GAME, BY_TERMS] = [' none', ' terms'];

  let { known, onclose }: { known: Partial<GameMatch & { gameId: string }>; onclose: () => void } = $props();

  const { api } = useWorkspace();
  const given = untrack(() => known);
  const games = new LiveQuery([], () =>
    dataOf(api.GET('/games', { params: { query: { limit: PAGE_SIZE_MAX } } })),
  );
  let market = $state(given.market ?? '');
  let gameId = $state(given.gameId ?? '');
  let side = $state(given.side);
  let line = $state(given.line);
  const game = $derived(games.value?.items.find(({ id }) => id === gameId));

  function save(): Promise<unknown> {
    const params = { path: { market } };
    if (gameId === BY_TERMS) return dataOf(api.DELETE('/markets/{market}/game', { params }));
    const body =
      gameId === NO_GAME ? { gameId: null } : { gameId, side, line: (side !== 'draw' && line) || undefined };
    return dataOf(api.PUT('/markets/{market}/game', { params, body }));
  }
</script>

<FormDialog title="Match a market to a game" action="Save" submit={save} {onclose}>
  {#if given.market}
    <p><strong>{given.marketTitle}</strong></p>
  {:else}
    <MarketField bind:value={market} status="open" />
  {/if}
  <Loaded query={games}>
    {#snippet children({ items })}
      <Field label="Game">
        <select bind:value={gameId} required>
          <option value={NO_GAME}>None: keep it unmatched</option>
          <option value={BY_TERMS}>Whichever its terms name</option>
          {#each items as { id, away, home, startsAt } (id)}
            <option value={id}>{away} at {home}, {dayAndMinute(startsAt)}</option>
          {/each}
        </select>
      </Field>
    {/snippet}
  </Loaded>
  {#if game}
    <Field label="YES is">
      <select bind:value={side} required>
        <option value="away">{game.away}</option>
        <option value="home">{game.home}</option>
        {#if game.sport.startsWith('soccer_')}<option value="draw">A draw</option>{/if}
        <option value="over">Over a total</option>
        <option value="under">Under a total</option>
      </select>
    </Field>
    {#if side !== 'draw'}
      <Field label="Line" hint="Empty for a plain win, -3.5 for a win by four or more, or the total.">
        <input type="number" step="0.5" bind:value={line} />
      </Field>
    {/if}
  {/if}
</FormDialog>
