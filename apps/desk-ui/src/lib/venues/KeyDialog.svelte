<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import type { Venue } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { labelOf } from '../format/words.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import { byVenue } from './settings.ts';

  // Browsers keep what is typed for suggestions, and some send it to a spelling service.
  const unremembered = { autocomplete: 'off', autocapitalize: 'off', spellcheck: false } as const;

  let { venue, onclose }: { venue: Venue; onclose: () => void } = $props();

  const { api } = useWorkspace();
  // Only this dialog holds the key, and it is destroyed once the key is saved.
  let privateKey = $state('');
  let keyId = $state('');
  let subaccount = $state('0');
  let walletType = $state<'deposit' | 'proxy' | 'safe' | 'eoa'>('deposit');
  let funder = $state('');
  let heartbeat = $state(false);

  function save(): Promise<unknown> {
    const wallet = { walletType, funder: (walletType !== 'eoa' && funder.trim()) || undefined, heartbeat };
    const rest = venue.venue === 'kalshi' ? { keyId, subaccount: Number(subaccount) } : wallet;
    return dataOf(api.PUT('/venues/{venue}/key', { ...byVenue(venue), body: { privateKey, ...rest } }));
  }
</script>

<FormDialog
  title="{venue.key ? 'Replace' : 'Add'} the {labelOf(venue.venue)} key"
  action="Save key"
  submit={save}
  {onclose}
>
  <p class="muted">
    It is stored encrypted and is never shown again.
    {#if venue.account}It must be a key of the account that this desk trades.{/if}
  </p>
  {#if !isSecureContext}
    <Notice tone="bad">This page came over plain HTTP, so anyone on the network could read the key.</Notice>
  {/if}
  {#if venue.venue === 'kalshi'}
    <Field label="Key ID"><input bind:value={keyId} required maxlength="200" {...unremembered} /></Field>
    <Field label="Private key" hint="The whole PEM file, RSA or Ed25519, with its BEGIN and END lines.">
      <textarea bind:value={privateKey} required rows="4" {...unremembered}></textarea>
    </Field>
    <Field label="Subaccount" hint="0 is the primary account.">
      <input bind:value={subaccount} required inputmode="numeric" pattern={'\\d{1,2}'} />
    </Field>
  {:else}
    <Field label="Private key" hint="The signing wallet's, in hex. It controls the wallet's funds.">
      <input type="password" bind:value={privateKey} required {...unremembered} />
    </Field>
    <Field label="Wallet type">
      <select bind:value={walletType}>
        <option value="deposit">Deposit wallet</option>
        <option value="proxy">Proxy wallet</option>
        <option value="safe">Safe wallet</option>
        <option value="eoa">The key's own address (EOA)</option>
      </select>
    </Field>
    {#if walletType !== 'eoa'}
      <Field label="Funder address" hint="The address in the profile menu of Polymarket's site.">
        <input bind:value={funder} maxlength="100" placeholder="0x…" {...unremembered} />
      </Field>
    {/if}
    <label class="row">
      <input type="checkbox" bind:checked={heartbeat} /> Cancel this key's orders if Vigil falls silent
    </label>
  {/if}
</FormDialog>

<style>
  textarea {
    -webkit-text-security: disc;
  }
</style>
