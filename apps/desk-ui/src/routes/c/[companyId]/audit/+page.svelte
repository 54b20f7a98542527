<script lang="ts">
  import { dataOf } from '#lib/api/client.ts';
  import type { AuditEntry } from '#lib/api/types.ts';
  import Entries from '#lib/audit/Entries.svelte';
  import { describeGaps, type Finding } from '#lib/audit/finding.ts';
  import { pageOfEntry } from '#lib/audit/pages.ts';
  import { phrases } from '#lib/audit/sentences.ts';
  import Verification from '#lib/audit/Verification.svelte';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { quantity } from '#lib/format/numbers.ts';
  import { labelOf } from '#lib/format/words.ts';
  import PageHeader from '#lib/ui/PageHeader.svelte';

  const workspace = useWorkspace();
  const { api } = workspace;
  let action = $state('');
  let actorKind = $state<AuditEntry['actor']['kind'] | ''>('');
  let subject = $state('');
  let showsRuns = $state(false);

  const filter = $derived({
    actorKind: actorKind || undefined,
    action: action || undefined,
    subject: subject.trim() || undefined,
    runs: showsRuns || action || subject.trim() ? ('show' as const) : ('hide' as const),
  });

  async function check(): Promise<Finding> {
    const {
      whole,
      entries: count,
      signedThrough,
      problem,
      gaps,
    } = await dataOf(api.GET('/audit/verification'));
    if (!whole) return { isSound: false, headline: 'The chain is broken.', detail: problem ?? '' };
    const signed = signedThrough > 0 ? `signed through #${signedThrough}` : 'none signed yet';
    return {
      isSound: true,
      headline: 'The chain is whole.',
      detail: `${quantity(count)} entries, ${signed}. ${describeGaps(gaps)}`,
    };
  }
</script>

<PageHeader title="Audit trail" about="Every change, with who made it and why, in a chain of hashes." />
<Verification {check} />
<Entries
  {filter}
  read={(paging) => dataOf(api.GET('/audit', { params: { query: { ...paging, ...filter } } }))}
  pageOf={(entry) => pageOfEntry(workspace, entry)}
  onfollow={(followed) => ([subject, actorKind, action] = [followed, '', ''])}
>
  {#snippet aside()}
    <label class="row muted"><input type="checkbox" bind:checked={showsRuns} /> Show runs</label>
    <select aria-label="Who acted" bind:value={actorKind}>
      <option value="">Anyone</option>
      <option value="person">People</option>
      <option value="agent">Agents</option>
      <option value="system">The system</option>
    </select>
    <select aria-label="What was done" bind:value={action}>
      <option value="">Anything</option>
      {#each Object.entries(phrases) as [name, phrase] (name)}<option value={name}>
          {labelOf(phrase)}
        </option>{/each}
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
</Entries>

<style>
  select {
    max-width: 190px;
  }
</style>
