<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import { dataOf } from '#lib/api/client.ts';
  import type { AuditEntry } from '#lib/api/types.ts';
  import AuditRow from '#lib/audit/AuditRow.svelte';
  import type { Finding } from '#lib/audit/finding.ts';
  import Verification from '#lib/audit/Verification.svelte';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { quantity } from '#lib/format/numbers.ts';
  import { LivePages } from '#lib/live/pages.svelte.ts';
  import Paged from '#lib/ui/Paged.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';

  const { api } = useWorkspace();
  const opened = new SvelteSet<number>();
  let actorKind = $state<AuditEntry['actor']['kind'] | ''>('');
  let subject = $state('');
  let showsRuns = $state(false);

  const filter = $derived({
    actorKind: actorKind || undefined,
    subject: subject.trim() || undefined,
    runs: showsRuns || subject.trim() ? ('show' as const) : ('hide' as const),
  });
  const entries: LivePages<AuditEntry> = new LivePages(
    ['audit'],
    (paging) => dataOf(api.GET('/audit', { params: { query: { ...paging, ...filter } } })),
    { key: () => filter, restMs: 1_000, isHeld: () => isHeld },
  );
  const isHeld = $derived(entries.query.value?.items.some(({ seq }) => opened.has(seq)) ?? false);

  function toggle(seq: number): void {
    if (opened.delete(seq)) entries.query.refresh();
    else opened.add(seq);
  }

  async function check(): Promise<Finding> {
    const { whole, entries: count, signedThrough, problem } = await dataOf(api.GET('/audit/verification'));
    if (!whole) return { isSound: false, headline: 'The chain is broken.', detail: problem ?? '' };
    const signed = signedThrough > 0 ? `signed through #${signedThrough}` : 'none signed yet';
    return {
      isSound: true,
      headline: 'The chain is whole.',
      detail: `${quantity(count)} entries, ${signed}.`,
    };
  }
</script>

<PageHeader title="Audit trail" about="Every change, with who made it and why, in a chain of hashes." />
<Verification {check} />
<Panel title={isHeld ? 'Entries, paused while one is open' : 'Entries'} flush>
  {#snippet aside()}
    <label class="row muted"><input type="checkbox" bind:checked={showsRuns} /> Show runs</label>
    <select aria-label="Who acted" bind:value={actorKind}>
      <option value="">Anyone</option>
      <option value="person">People</option>
      <option value="agent">Agents</option>
      <option value="system">The system</option>
    </select>
    <input
      type="search"
      aria-label="Subject"
      placeholder="Subject, such as desk:state"
      size="28"
      maxlength="300"
      bind:value={subject}
    />
  {/snippet}
  <Paged pages={entries} empty="No entry matches.">
    {#snippet children(items)}
      <ol>
        {#each items as entry (entry.seq)}
          <AuditRow
            {entry}
            isOpen={opened.has(entry.seq)}
            ontoggle={() => toggle(entry.seq)}
            onfollow={(followed) => ([subject, actorKind] = [followed, ''])}
          />
        {/each}
      </ol>
    {/snippet}
  </Paged>
</Panel>
