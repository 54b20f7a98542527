<script lang="ts">
  import type { Snippet } from 'svelte';
  import { SvelteSet } from 'svelte/reactivity';
  import type { AuditEntry, Page } from '../api/types.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import AuditRow from './AuditRow.svelte';

  interface Props {
    read: (paging: { limit: number; cursor: string | undefined }) => Promise<Page<AuditEntry>>;
    /** When it changes, the list starts again from its newest entry. */
    filter?: unknown;
    onfollow?: (subject: string) => void;
    /** The page that shows what an entry is about, if it has one. */
    pageOf?: (entry: AuditEntry) => string | undefined;
    aside?: Snippet;
  }
  let { read, filter, onfollow, pageOf, aside }: Props = $props();

  const opened = new SvelteSet<number>();
  const entries: LivePages<AuditEntry> = new LivePages(['audit'], (paging) => read(paging), {
    key: () => filter,
    restMs: 1_000,
    isHeld: () => isHeld,
  });
  const isHeld = $derived(entries.query.value?.items.some(({ seq }) => opened.has(seq)) ?? false);

  function toggle(seq: number): void {
    if (opened.delete(seq)) entries.query.refresh();
    else opened.add(seq);
  }
</script>

<Panel title={isHeld ? 'Entries, paused while one is open' : 'Entries'} flush {aside}>
  <Paged pages={entries} empty="No entry matches.">
    {#snippet children(items)}
      <ol>
        {#each items as entry (entry.seq)}
          <AuditRow
            {entry}
            href={pageOf?.(entry)}
            isOpen={opened.has(entry.seq)}
            ontoggle={() => toggle(entry.seq)}
            {onfollow}
          />
        {/each}
      </ol>
    {/snippet}
  </Paged>
</Panel>
