<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { dollars } from '../format/numbers.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import type { Bet } from './types.ts';

  let { bet, onclose }: { bet: Bet; onclose: () => void } = $props();

  const { api } = useWorkspace();
  let result = $state<'won' | 'lost' | 'push' | 'void' | 'cashed-out'>();
  let payout = $state('');
  const isPaid = $derived(result === 'won' || result === 'cashed-out');

  function save(): Promise<unknown> {
    const body = { result: result!, payout: (isPaid && payout) || undefined };
    return dataOf(api.POST('/bets/{id}/settle', { ...byId(bet.id), body }));
  }
</script>

<FormDialog title="How did the bet end?" action="Book it" submit={save} {onclose}>
  <p>
    {dollars(bet.stake)} at {bet.book} on {bet.outcome.toUpperCase()} of <strong>{bet.marketTitle}</strong>
  </p>
  <Field label="Result" hint="Void also takes back a bet that was recorded by mistake.">
    <select bind:value={result} required>
      <option value="won">Won</option>
      <option value="lost">Lost</option>
      <option value="push">Push</option>
      <option value="void">Void</option>
      <option value="cashed-out">Cashed out</option>
    </select>
  </Field>
  {#if isPaid}
    <Field label="Paid, in dollars" hint="All that came back, the stake included.">
      <input
        bind:value={payout}
        required={result === 'cashed-out'}
        placeholder={result === 'won' ? bet.toReturn : ''}
        inputmode="decimal"
        pattern={'\\d{1,9}(\\.\\d{1,2})?'}
      />
    </Field>
  {/if}
</FormDialog>
