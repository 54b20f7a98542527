<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { Intent } from '../api/intent.ts';
  import type { MarketDetail, Order } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { cents, dollars, fromHundredths } from '../format/numbers.ts';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import ProposalOutcome from './ProposalOutcome.svelte';
  import { priceMetBy } from './terms.ts';

  let { market }: { market: MarketDetail } = $props();

  const workspace = useWorkspace();
  const intent = new Intent();
  let side = $state<Order['side']>('buy');
  let outcome = $state<Order['outcome']>('yes');
  let size = $state('');
  let priceCents = $state('');
  let restMinutes = $state(0);
  let reason = $state('');
  let proposalId = $state<string>();

  const best = $derived(priceMetBy({ side, outcome }, market.depth));
  const gross = $derived((Number(size) * Number(priceCents)) / 100);
  // Kept until the order is answered, so that a retry has the same terms.
  let expiresAt = $state<string>();

  async function propose(): Promise<void> {
    const clockMs = Date.parse(workspace.desk?.clock ?? market.updatedAt);
    if (restMinutes > 0) expiresAt ??= new Date(clockMs + restMinutes * 60_000).toISOString();
    const terms = { market: market.id, side, outcome, size, price: fromHundredths(priceCents), reason };
    const life = restMinutes > 0 ? ({ type: 'rest', expiresAt } as const) : {};
    proposalId = undefined;
    const proposal = await intent.send({ ...terms, ...life }, (body) =>
      dataOf(workspace.api.POST('/proposals', { body })),
    );
    [proposalId, size, expiresAt] = [proposal.id, '', undefined];
  }
</script>

<div class="stack">
  {#if market.status === 'open'}
    <Form action="Propose order" submit={propose}>
      <div class="two">
        <Field label="Side">
          <select bind:value={side}>
            <option value="buy">Buy</option><option value="sell">Sell</option>
          </select>
        </Field>
        <Field label="Outcome">
          <select bind:value={outcome}><option value="yes">YES</option><option value="no">NO</option></select>
        </Field>
        <Field label="Contracts" hint={gross > 0 ? `${dollars(gross)} before fees` : undefined}>
          <input
            bind:value={size}
            required
            inputmode="decimal"
            pattern={'\\d+(\\.\\d{1,6})?'}
            title="A number, such as 100"
          />
        </Field>
        <Field
          label="Limit, in cents"
          hint={best === undefined ? 'No quote now' : `Best now: ${cents(best)}`}
        >
          <input
            bind:value={priceCents}
            required
            inputmode="decimal"
            pattern={'\\d{1,2}(\\.\\d{1,4})?'}
            title="Cents, such as 47 or 47.5"
          />
        </Field>
      </div>
      <Field label="What does not fill at once">
        <select bind:value={restMinutes} onchange={() => (expiresAt = undefined)}>
          <option value={0}>Is cancelled</option>
          <option value={60}>Rests for an hour</option>
          <option value={1_440}>Rests for a day</option>
        </select>
      </Field>
      <Field label="Reason"><input bind:value={reason} required maxlength="2000" /></Field>
    </Form>
  {:else}
    <p class="muted">The market is {market.status}, so it takes no orders.</p>
  {/if}
  {#if proposalId}<ProposalOutcome {proposalId} />{/if}
</div>

<style>
  .two {
    display: grid;
    grid-template-columns: 1fr 1fr;
    align-items: start;
    gap: 12px;
  }
</style>
