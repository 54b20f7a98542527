<script lang="ts">
  import { untrack } from 'svelte';
  import { byId, dataOf } from '../api/client.ts';
  import type { Approval } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { cents, dollars, fromHundredths, quantity, toHundredths } from '../format/numbers.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import { priceMetBy } from '../orders/terms.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import Stat from '../ui/Stat.svelte';
  import { isPastLimit, orderIn, worstLossAfter } from './payoff.ts';

  interface Props {
    approval: Approval;
    approve: (terms: { size: string; price: string }) => Promise<void>;
    onclose: () => void;
  }
  let { approval, approve, onclose }: Props = $props();

  const { api } = useWorkspace();
  const asked = untrack(() => orderIn(approval));
  const market = new LiveQuery(['market'], () => dataOf(api.GET('/markets/{id}', byId(asked.market))));
  let size = $state(String(Number(asked.size)));
  let priceCents = $state(toHundredths(asked.price));

  const terms = $derived({ size, price: fromHundredths(priceCents) });
  const worstLoss = $derived(market.value && worstLossAfter(asked, terms, market.value.fees));
  const best = $derived(market.value && priceMetBy(asked, market.value.depth));
</script>

<FormDialog title="Change size or price" action="Approve these terms" submit={() => approve(terms)} {onclose}>
  <p>{approval.summary}</p>
  <div class="pair">
    <Field label="Contracts" hint="At most {quantity(asked.size)}">
      <input
        bind:value={size}
        required
        inputmode="decimal"
        pattern={'\\d+(\\.\\d{1,6})?'}
        title="A number, such as 100"
      />
    </Field>
    <Field
      label="{asked.side === 'buy' ? 'Highest' : 'Lowest'} price, in cents"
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
  <Stat label="Most it can then lose" context="fees included; {dollars(asked.worstLoss)} as asked">
    {worstLoss === undefined ? '–' : dollars(worstLoss)}
  </Stat>
  {#if worstLoss !== undefined && worstLoss - Number(asked.worstLoss) >= 0.01}
    <Notice tone="warn">This risks more than was asked for.</Notice>
  {/if}
  {#if best !== undefined && worstLoss !== undefined && isPastLimit({ ...asked, ...terms }, best)}
    <Notice tone="warn">The market is past this price, so the order may not fill.</Notice>
  {/if}
</FormDialog>
