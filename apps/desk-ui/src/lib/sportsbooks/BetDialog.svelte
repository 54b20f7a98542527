<script lang="ts">
  import { untrack } from 'svelte';
  import { dataOf } from '../api/client.ts';
  import { Intent } from '../api/intent.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import MarketField from './MarketField.svelte';
  import type { Bet } from './types.ts';

  let { known, onclose }: { known: Partial<Bet>; onclose: () => void } = $props();

  const { api } = useWorkspace();
  const intent = new Intent();
  const given = untrack(() => known);
  let market = $state(given.market ?? '');
  let outcome = $state(given.outcome ?? 'yes');
  let book = $state(given.book ?? '');
  let odds = $state(given.odds ?? '');
  let stake = $state(given.stake ?? '');

  const save = (): Promise<unknown> =>
    intent.send({ market, outcome, book, odds, stake }, (body) => dataOf(api.POST('/bets', { body })));
</script>

<FormDialog title="Record a bet" action="Record" submit={save} {onclose}>
  {#if given.market}<p><strong>{given.marketTitle}</strong></p>{:else}<MarketField bind:value={market} />{/if}
  <Field label="The bet wins if the market resolves">
    <select bind:value={outcome}><option value="yes">YES</option><option value="no">NO</option></select>
  </Field>
  <Field label="Sportsbook"><input bind:value={book} required maxlength="80" /></Field>
  <div class="pair">
    <Field label="Odds" hint="As on your slip: -110, 1.91 or 10/11.">
      <input bind:value={odds} required maxlength="20" />
    </Field>
    <Field label="Stake, in dollars">
      <input
        bind:value={stake}
        required
        inputmode="decimal"
        pattern={'\\d{1,7}(\\.\\d{1,2})?'}
        title="Dollars, such as 25 or 12.50"
      />
    </Field>
  </div>
  <p class="note">
    The whole stake counts in exposure until the bet settles, even where it hedges a position.
  </p>
</FormDialog>
