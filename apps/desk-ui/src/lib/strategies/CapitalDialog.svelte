<script lang="ts">
  import { untrack } from 'svelte';
  import { dataOf } from '../api/client.ts';
  import type { Scorecard, Strategy } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { roundDollars } from '../format/numbers.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import { byName } from './strategies.ts';

  interface Props {
    strategy: Strategy;
    scorecard: Scorecard | undefined;
    onclose: () => void;
  }
  let { strategy, scorecard, onclose }: Props = $props();

  const { api, desk } = useWorkspace();
  // Fixed as the dialog opens, so that capital cannot go to code that arrived while it was open.
  const { name, version, capital: before } = untrack(() => strategy);
  const capitalMax = Number(desk!.bankroll) * Number(desk!.limits.strategyLoss);
  let capital = $state(Number(before) > 0 ? before : '');
</script>

<FormDialog
  title="Capital for {name}"
  action="Set capital"
  submit={() =>
    dataOf(api.PUT('/strategies/{name}/capital', { ...byName(name), body: { capital, version } }))}
  {onclose}
>
  {#if scorecard}<Notice tone={scorecard.verdict.edge ? 'good' : 'warn'}>
      {scorecard.verdict.sentence}
    </Notice>{/if}
  <Field
    label="The most it may have at risk, in dollars"
    hint="Up to {roundDollars(capitalMax)}. Zero sends it back to shadow, and its positions stay open."
  >
    <input bind:value={capital} required inputmode="decimal" pattern={'\\d+(\\.\\d{1,6})?'} />
  </Field>
</FormDialog>
