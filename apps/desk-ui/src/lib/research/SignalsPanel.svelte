<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { labelOf } from '../format/words.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import MarketLink from '../markets/MarketLink.svelte';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import When from '../ui/When.svelte';
  import SourceLink from './SourceLink.svelte';

  /** With no market, those of the whole desk. */
  let { market }: { market?: string } = $props();

  const { api } = useWorkspace();
  const signals = new LivePages(
    ['signal'],
    (paging) => dataOf(api.GET('/signals', { params: { query: { ...paging, market } } })),
    { size: 5 },
  );
</script>

<Panel title="Signals" flush>
  <Paged pages={signals} empty="Research has raised no signal {market ? 'here' : 'yet'}.">
    {#snippet children(items)}
      <ol class="divided">
        {#each items as signal (signal.id)}
          {const { kind, direction, strength, at, summary, source } = $derived(signal)}
          <li>
            <p class="spread">
              <strong>
                {labelOf(kind)}{direction === 'none' ? '' : `, favours ${direction.toUpperCase()}`}
              </strong>
              <span class="note"><When {at} /></span>
            </p>
            {#if !market}<p><MarketLink of={signal} /></p>{/if}
            <p class="muted written">{summary}</p>
            <p class="note">
              Strength {strength.toFixed(2)}
              {#if source}· Source: <SourceLink look="link" url={source.url} text={source.name} />{/if}
            </p>
          </li>
        {/each}
      </ol>
    {/snippet}
  </Paged>
</Panel>
