<script lang="ts">
  import { untrack } from 'svelte';
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import type { OddsSource } from './types.ts';

  const wholeNumber = { required: true, inputmode: 'numeric', pattern: '\\d{1,9}' } as const;

  let { editing, onclose }: { editing: OddsSource; onclose: () => void } = $props();

  const { api, me } = useWorkspace();
  const source = untrack(() => editing);
  let sports = $state(source.sports.join(', '));
  let bookmakers = $state(source.bookmakers.join(', '));
  let method = $state(source.method);
  let monthlyCredits = $state(String(source.monthlyCredits));
  let everyMinutes = $state(String(source.everyMinutes));
  let maxAgeMinutes = $state(String(source.maxAgeMinutes));
  let endpoint = $state(source.endpoint);

  const keysIn = (typed: string): string[] => [...new Set(typed.toLowerCase().match(/[^\s,;]+/g))];

  function save(): Promise<unknown> {
    const body = {
      sports: keysIn(sports),
      bookmakers: keysIn(bookmakers),
      method,
      monthlyCredits: Number(monthlyCredits),
      everyMinutes: Number(everyMinutes),
      maxAgeMinutes: Number(maxAgeMinutes),
      endpoint: endpoint.trim(),
    };
    return dataOf(api.PATCH('/sportsbooks', { body }));
  }
</script>

<FormDialog title="How odds are read" action="Save" submit={save} {onclose}>
  <Field label="Sports" hint="The provider's keys, such as basketball_nba or soccer_epl.">
    <textarea bind:value={sports} rows="2" spellcheck="false"></textarea>
  </Field>
  <Field label="Bookmakers" hint="Each ten cost one credit for each sport and kind of bet.">
    <textarea bind:value={bookmakers} required rows="2" spellcheck="false"></textarea>
  </Field>
  <div class="pair">
    <Field label="Method">
      <select bind:value={method}>
        <option value="shin">Shin</option>
        <option value="power">Power</option>
        <option value="multiplicative">Multiplicative</option>
      </select>
    </Field>
    <Field label="Credits a month"><input bind:value={monthlyCredits} {...wholeNumber} /></Field>
  </div>
  <div class="pair">
    <Field label="Minutes between readings" hint="More, if the budget is short.">
      <input bind:value={everyMinutes} {...wholeNumber} />
    </Field>
    <Field label="Minutes until stale"><input bind:value={maxAgeMinutes} {...wholeNumber} /></Field>
  </div>
  {#if me.operator}
    <Field label="Address" hint="production, or a URL. Changing it erases the key.">
      <input bind:value={endpoint} required maxlength="500" spellcheck="false" />
    </Field>
  {/if}
</FormDialog>
