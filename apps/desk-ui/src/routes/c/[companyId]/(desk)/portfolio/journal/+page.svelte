<script lang="ts">
  import { dataOf } from '#lib/api/client.ts';
  import type { Finding } from '#lib/audit/finding.ts';
  import Verification from '#lib/audit/Verification.svelte';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { exactDollars } from '#lib/format/numbers.ts';
  import { labelOf } from '#lib/format/words.ts';
  import { LivePages } from '#lib/live/pages.svelte.ts';
  import Paged from '#lib/ui/Paged.svelte';
  import Table from '#lib/ui/Table.svelte';
  import When from '#lib/ui/When.svelte';

  const workspace = useWorkspace();
  const pages = new LivePages(['fill', 'settlement', 'venue'], (query) =>
    dataOf(workspace.api.GET('/ledger', { params: { query } })),
  );

  async function check(): Promise<Finding> {
    const { balanced, problems } = await dataOf(workspace.api.GET('/ledger/verification'));
    return balanced
      ? { isSound: true, headline: 'The ledger balances.', detail: 'A recount of its postings agrees.' }
      : { isSound: false, headline: 'The ledger does not balance.', detail: problems.join(' ') };
  }
</script>

<Verification {check} />
<div class="card">
  <Paged {pages} empty="The journal is empty.">
    {#snippet children(items)}
      <Table {items} keyOf={({ id }) => id} columns={['Cause', 'Postings (debits are positive)', '#Time']}>
        {#snippet cells({ cause, postings, at })}
          <td>
            {cause.startsWith('market:') ? 'Settlement' : labelOf(cause.replace(/:.*/, ''))}
            <p class="note">{cause}</p>
          </td>
          <td class="wide">
            {#each postings as { account, amount }, index (index)}<p class="spread">
                <span class="muted">{account}</span><span class="figure">{exactDollars(amount)}</span>
              </p>{/each}
          </td>
          <td class="muted"><When {at} /></td>
        {/snippet}
      </Table>
    {/snippet}
  </Paged>
</div>
