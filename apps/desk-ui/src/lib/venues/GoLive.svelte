<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import type { Venue } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import NewDeskArrival from '../desk/NewDeskArrival.svelte';
  import { labelOf } from '../format/words.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';

  let { venues }: { venues: readonly Venue[] } = $props();

  const { api } = useWorkspace();
  const traded = $derived(venues.filter(({ use }) => use === 'trade'));
  const namesOf = (some: readonly Venue[]): string => some.map(({ venue }) => labelOf(venue)).join(' and ');
  const real = $derived(traded.filter(({ simulated }) => !simulated));
  const keyless = $derived(traded.filter(({ key }) => !key));
  let existingPositions = $state<'adopt' | 'ignore' | ''>('');
  let confirm = $state('');
  let isAsking = $state(false);
  let arrival: NewDeskArrival;

  function ask(): void {
    [isAsking, existingPositions, confirm] = [true, '', ''];
  }

  async function goLive(): Promise<void> {
    // The form cannot be sent until a choice is made.
    const body = { confirm, existingPositions: existingPositions as 'adopt' | 'ignore' };
    await arrival.arriveAt(await dataOf(api.POST('/desk/go-live', { body })));
  }
</script>

<button class="danger" onclick={ask}>Go live…</button>
<NewDeskArrival bind:this={arrival} />

{#if isAsking}
  <FormDialog
    title="Go live?"
    action="Go live"
    look="destroy"
    submit={goLive}
    onclose={() => (isAsking = false)}
  >
    {#if traded.length === 0}
      <Notice tone="warn">No venue is set to trade.</Notice>
    {:else if real.length > 0}
      <Notice tone="bad"><strong>This trades real money</strong> at {namesOf(real)}.</Notice>
    {:else}
      <Notice tone="accent"><strong>The money is simulated</strong> at {namesOf(traded)}.</Notice>
    {/if}
    <ul class="stack tight">
      <li>
        It makes a new company with these agents, people and keys. This paper desk carries on beside it.
      </li>
      <li>It reads the accounts' real balances, which become its bankroll. The limits are shares of that.</li>
      <li>Every order needs a person's approval, until an owner raises the approval thresholds.</li>
    </ul>
    <Notice tone="warn">
      <strong>No order has yet been sent to a production venue by this software.</strong> It has been tested only
      against simulators. Start with money that you can afford to lose.
    </Notice>
    {#if keyless.length > 0}
      <Notice tone="bad">There is no key for {namesOf(keyless)}. Add one, or stop trading there.</Notice>
    {/if}
    <Field label="Positions that the accounts already hold">
      <select bind:value={existingPositions} required>
        <option value="" disabled hidden>Choose…</option>
        <option value="adopt">Adopt: the desk counts them and may sell them</option>
        <option value="ignore">Ignore: the desk stays out of their markets</option>
      </select>
    </Field>
    <Field label="Type “go live” to confirm">
      <input bind:value={confirm} required autocomplete="off" autocapitalize="off" />
    </Field>
  </FormDialog>
{/if}

<style>
  ul {
    padding-left: 18px;
    list-style: disc;
  }
</style>
