<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import type { Proposal } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { cents, fromHundredths, quantity, toHundredths } from '../format/numbers.ts';
  import MarketLink from '../markets/MarketLink.svelte';
  import ProposalOutcome from '../orders/ProposalOutcome.svelte';
  import { contracts } from '../orders/terms.ts';
  import Dialog from '../ui/Dialog.svelte';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import Notice from '../ui/Notice.svelte';

  type Sale = Pick<Proposal, 'market' | 'marketTitle' | 'outcome' | 'size'> & {
    floor: string | null;
    proposal: Proposal | null;
  };

  interface Props {
    /** Without it, every position is closed. */
    only?: { market: string; marketTitle: string };
    onclose: () => void;
  }
  let { only, onclose }: Props = $props();

  const workspace = useWorkspace();
  let boundCents = $state(toHundredths(Math.min(0.02, Number(workspace.desk!.limits.collar))));
  let reason = $state('');

  let sales = $state.raw<Sale[]>();

  async function sell(): Promise<void> {
    const body = { market: only?.market, slippageMax: fromHundredths(boundCents), reason };
    sales = (await dataOf(workspace.api.POST('/desk/close-positions', { body }))).items;
  }
</script>

{#if sales}
  <Dialog title="What became of each position" {onclose}>
    <Form action="Done" submit={async () => onclose()}>
      {#each sales as sale (`${sale.outcome} ${sale.market}`)}
        <div class="stack tight">
          <p>
            <MarketLink of={sale} />
            <span class="note">
              {contracts(sale)}{sale.floor ? `, at no less than ${cents(sale.floor)}` : ''}
            </span>
          </p>
          {#if sale.proposal}
            <ProposalOutcome proposalId={sale.proposal.id} />
            {#if Number(sale.proposal.size) < Number(sale.size)}
              <Notice tone="warn">
                Only {quantity(sale.proposal.size)} could be offered. The rest is still held.
              </Notice>
            {/if}
          {:else}
            <Notice tone="warn">
              <strong>Still held.</strong> Nobody bids for it, or it is below the market's smallest order.
            </Notice>
          {/if}
        </div>
      {:else}
        <p>There was no position left to close.</p>
      {/each}
    </Form>
  </Dialog>
{:else}
  <Dialog title={only ? 'Close this position?' : 'Close all positions?'} {onclose}>
    <Form
      action={only ? 'Close the position' : 'Close all positions'}
      look="destroy"
      submit={sell}
      oncancel={onclose}
    >
      {#if only}
        <p><strong>{only.marketTitle}</strong></p>
        <p>
          The market's working orders are cancelled, and all that is held in it is sold through the gate. The
          Trader may buy again unless the market is paused.
        </p>
      {:else}
        <p>
          Every working order is cancelled, and every position is sold through the gate. The desk is set to
          reduce only, so that nothing is bought again.
        </p>
      {/if}
      {#if workspace.desk?.state === 'halted'}
        <Notice tone="warn">A halted desk denies every sale. Set it to reduce only first.</Notice>
      {/if}
      <Field
        label="Price bound, in cents"
        hint="How far below its best bid a contract may be sold, up to the collar of {cents(
          workspace.desk!.limits.collar,
        )}. What finds no buyer stays held."
      >
        <input
          bind:value={boundCents}
          required
          inputmode="decimal"
          pattern={'\\d{1,2}(\\.\\d{1,4})?'}
          title="Cents, such as 2 or 0.5"
        />
      </Field>
      <Field label="Reason"><input bind:value={reason} required maxlength="1000" /></Field>
    </Form>
  </Dialog>
{/if}
