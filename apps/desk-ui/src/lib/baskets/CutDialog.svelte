<script lang="ts">
  import { untrack } from 'svelte';
  import type { Approval } from '../api/types.ts';
  import { dollars, quantity } from '../format/numbers.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Stat from '../ui/Stat.svelte';
  import { basketIn } from './terms.ts';

  interface Props {
    approval: Approval;
    approve: (terms: { size: string }) => Promise<void>;
    onclose: () => void;
  }
  let { approval, approve, onclose }: Props = $props();

  const asked = untrack(() => basketIn(approval));
  let size = $state(asked.size);
  const share = $derived(Number(size) / Number(asked.size));
  const inProportion = (amount: string): string =>
    share > 0 && share <= 1 ? dollars(Number(amount) * share) : '–';
</script>

<FormDialog title="Change size" action="Approve this size" submit={() => approve({ size })} {onclose}>
  <p>{approval.summary}</p>
  <Field label="Contracts in each leg" hint="At most {quantity(asked.size)}">
    <input
      bind:value={size}
      required
      inputmode="decimal"
      pattern={'\\d+(\\.\\d{1,6})?'}
      title="A number, such as 100"
    />
  </Field>
  <div class="pair">
    <Stat label="Most it can then lose" context="fees included">{inProportion(asked.worstLoss)}</Stat>
    <Stat label="If a leg is missing" context="by selling back">{inProportion(asked.unwindLossMax)}</Stat>
  </div>
</FormDialog>
