<script lang="ts">
  import { goto } from '$app/navigation';
  import { dataOf } from '../api/client.ts';
  import { PAGE_SIZE_MAX, type Market } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { labelOf } from '../format/words.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const PAGES_MAX = 20;
  const workspace = useWorkspace();
  const named = $state({ kalshi: '', polymarket: '' });

  const markets = new LiveQuery([], async () => {
    const all: Market[] = [];
    let cursor: string | undefined;
    for (let count = 0; count < PAGES_MAX && (count === 0 || cursor); count++) {
      const query = { status: 'open', limit: PAGE_SIZE_MAX, cursor } as const;
      const page = await dataOf(workspace.api.GET('/markets', { params: { query } }));
      all.push(...page.items);
      cursor = page.nextCursor ?? undefined;
    }
    return all;
  });

  /** Takes a bare ticker too. */
  function idAt(venue: Market['venue']): string {
    const typed = named[venue].trim();
    return typed.includes(':') ? typed : `${venue}:${typed}`;
  }

  async function propose(): Promise<void> {
    const body = { kalshi: idAt('kalshi'), polymarket: idAt('polymarket') };
    await goto(workspace.href('pairs', (await dataOf(workspace.api.POST('/pairs', { body }))).id));
  }
</script>

<FormDialog title="Name a pair" action="Compare them" submit={propose} {onclose}>
  {#each ['kalshi', 'polymarket'] as const as venue (venue)}
    <Field
      label="{labelOf(venue)} market"
      hint={markets.value?.find(({ id }) => id === idAt(venue))?.title ??
        'Type part of its title and choose, or paste its id.'}
    >
      <input
        bind:value={named[venue]}
        list="markets-at-{venue}"
        required
        maxlength="300"
        autocomplete="off"
      />
    </Field>
    <datalist id="markets-at-{venue}">
      {#each markets.value?.filter((market) => market.venue === venue) ?? [] as { id, title } (id)}
        <option value={id}>{title}</option>
      {/each}
    </datalist>
  {/each}
</FormDialog>
