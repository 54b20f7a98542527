<script lang="ts">
  import { tick } from 'svelte';
  import { byId, dataOf } from '../api/client.ts';
  import type { Approval } from '../api/types.ts';
  import CutDialog from '../baskets/CutDialog.svelte';
  import { useWorkspace } from '../company/workspace.ts';
  import { Attempt } from '../ui/attempt.svelte.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Icon from '../ui/Icon.svelte';
  import Notice from '../ui/Notice.svelte';
  import AmendDialog from './AmendDialog.svelte';
  import { decidersOf } from './deciders.ts';

  /** A card can take another's place just as a finger comes down, so Approve rests after each move. */
  const ARMING_MS = 700;

  interface Props {
    approval: Approval;
    place: string | undefined;
    ondecided: () => void;
  }
  let { approval, place, ondecided }: Props = $props();

  const workspace = useWorkspace();
  const attempt = new Attempt();
  const isBasket = $derived(approval.kind === 'basket');
  const isTrade = $derived(isBasket || approval.kind === 'order');
  const deciders = $derived(decidersOf(approval));
  let isArmed = $state(false);
  let isDecided = $state(false);
  let isRejecting = $state(false);
  let isAmending = $state(false);
  let reason = $state('');

  $effect(() => {
    void place;
    isArmed = false;
    const timer = setTimeout(() => (isArmed = true), ARMING_MS);
    return () => clearTimeout(timer);
  });

  async function decide(request: Promise<unknown>): Promise<void> {
    await request;
    [isDecided, isRejecting, isAmending] = [true, false, false];
    // Nothing outside the dialog can take the focus until it has gone.
    await tick();
    ondecided();
  }

  const approve = (terms?: Record<string, string>): Promise<void> =>
    decide(dataOf(workspace.api.POST('/approvals/{id}/approve', { ...byId(approval.id), body: { terms } })));
  const reject = (): Promise<void> =>
    decide(dataOf(workspace.api.POST('/approvals/{id}/reject', { ...byId(approval.id), body: { reason } })));
</script>

{#if workspace.can(deciders.ability)}
  {#if attempt.problem}<Notice tone="bad">{attempt.problem}</Notice>{/if}
  <div class="buttons">
    <button
      class="approve"
      aria-disabled={!isArmed}
      disabled={isDecided}
      onclick={() => isArmed && attempt.run(() => approve())}
    >
      <Icon name="check" /> Approve
    </button>
    <button disabled={isDecided} onclick={() => (isRejecting = true)}>Reject</button>
    {#if isTrade}<button class="amend" disabled={isDecided} onclick={() => (isAmending = true)}>
        {isBasket ? 'Change size' : 'Change size or price'}
      </button>{/if}
  </div>
{:else}
  <p class="muted">{deciders.who} decides this.</p>
{/if}

{#if isAmending}
  {const Dialog = $derived(isBasket ? CutDialog : AmendDialog)}
  <Dialog {approval} {approve} onclose={() => (isAmending = false)} />{/if}
{#if isRejecting}
  <FormDialog
    title="Reject this request?"
    action="Reject"
    look="destroy"
    submit={reject}
    onclose={() => (isRejecting = false)}
  >
    <p>{approval.summary}</p>
    <Field
      label="Reason"
      hint="It goes into the audit trail{isTrade ? '' : ', and an agent that asked reads it'}."
    >
      <input bind:value={reason} required maxlength="2000" />
    </Field>
  </FormDialog>
{/if}

<style>
  .buttons {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 180px));
    gap: 8px;
  }
  button {
    min-height: calc(var(--control) + 4px);
  }
  [aria-disabled='true'] {
    opacity: 0.6;
  }

  @container (max-width: 560px) {
    .buttons {
      grid-template-columns: 1fr 1fr;
    }
    .amend {
      grid-column: 1 / -1;
    }
  }
</style>
