<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import type { Desk } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Icon from '../ui/Icon.svelte';

  let { desk }: { desk: Desk } = $props();

  const workspace = useWorkspace();
  const changes = {
    halted: {
      action: 'Halt the desk',
      effect:
        'No order is accepted, working orders are cancelled and waiting requests are withdrawn. Positions stay open.',
    },
    'reduce-only': {
      action: 'Only reduce risk',
      effect:
        'The gate accepts only orders that close a position without adding risk. Other working orders are cancelled, and waiting requests are withdrawn.',
    },
    active: { action: 'Resume trading', effect: 'The gate accepts new risk again, within the limits.' },
  };
  let wanted = $state<Desk['state']>();
  let reason = $state('');

  function ask(state: Desk['state']): void {
    [wanted, reason] = [state, ''];
  }
</script>

{#if workspace.can('trade')}
  {#if desk.state !== 'reduce-only'}<button onclick={() => ask('reduce-only')}>Reduce only</button>{/if}
  {#if desk.state !== 'active'}<button class="primary" onclick={() => ask('active')}>Resume</button>{/if}
  {#if desk.state !== 'halted'}
    <button class="danger" onclick={() => ask('halted')}><Icon name="stop" /> Halt</button>
  {/if}
{/if}

{#if wanted}
  {const state = $derived(wanted)}
  <FormDialog
    title="{changes[state].action}?"
    action={changes[state].action}
    look={state === 'halted' ? 'destroy' : 'primary'}
    submit={() => dataOf(workspace.api.POST('/desk/state', { body: { state, reason } }))}
    onclose={() => (wanted = undefined)}
  >
    <p>{changes[state].effect}</p>
    {#if desk.stateReason}<p class="muted">It is {desk.state} now. {desk.stateReason}</p>{/if}
    <Field label="Reason (optional)"><input bind:value={reason} maxlength="2000" /></Field>
  </FormDialog>
{/if}
