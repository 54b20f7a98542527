<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { quantity } from '../format/numbers.ts';
  import { dayAndMinute } from '../format/time.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Meter from '../ui/Meter.svelte';
  import Notice from '../ui/Notice.svelte';
  import Panel from '../ui/Panel.svelte';
  import Part from '../venues/Part.svelte';
  import SettingsDialog from './SettingsDialog.svelte';

  const workspace = useWorkspace();
  const { api } = workspace;
  const query = new LiveQuery(['odds'], () => dataOf(api.GET('/sportsbooks')));
  let asked = $state<'settings' | 'key' | 'removal'>();
  let key = $state('');

  function onclose(): void {
    [asked, key] = [undefined, ''];
  }
</script>

<Panel title="The Odds API" flush>
  {#snippet aside()}
    {#if query.value?.key && workspace.can('work')}
      <ActionButton act={() => dataOf(api.POST('/sportsbooks/readings'))}>Read odds now</ActionButton>
    {/if}
  {/snippet}
  <Loaded {query}>
    {#snippet children(source)}
      {const credits = $derived(source.credits)}
      <div class="divided">
        {#if source.problem}<div><Notice tone="warn">{source.problem}</Notice></div>{/if}
        <div class="pair">
          <Part title="Key">
            {#snippet controls()}
              {#if source.key}<button class="danger" onclick={() => (asked = 'removal')}>
                  Remove key
                </button>{/if}
              <button onclick={() => (asked = 'key')}>{source.key ? 'Replace key' : 'Add key'}</button>
            {/snippet}
            {#if source.key}
              <p>{source.key.label}</p>
              <p class="note">Stored {dayAndMinute(source.key.updatedAt)} UTC. It cannot be read back.</p>
            {:else}
              <p class="muted">None, so no odds are read. Keys come from the-odds-api.com.</p>
            {/if}
            {#if source.endpoint !== 'production'}<p class="note">Calls go to {source.endpoint}</p>{/if}
          </Part>
          <Part title="Budget">
            <Meter
              label="Credits this month"
              reading="{quantity(credits.used)} of {quantity(source.monthlyCredits)}"
              used={credits.used}
              limit={source.monthlyCredits}
            />
            <p class="note">
              {#if credits.perReading === 0}
                Nothing is spent until a market is matched to a coming game.
              {:else}
                A reading costs {quantity(credits.perReading)}.
              {/if}
              {#if source.nextReadingAt}The next is due {dayAndMinute(source.nextReadingAt)} UTC.{/if}
              {#if credits.estimated > 0}{quantity(credits.estimated)} counted with no cost reported.{/if}
              {#if credits.leftOnPlan !== null}The plan has {quantity(credits.leftOnPlan)} left.{/if}
            </p>
          </Part>
          <Part title="Settings">
            {#snippet controls()}<button onclick={() => (asked = 'settings')}>Change</button>{/snippet}
            <p>{source.sports.join(', ') || 'No sport is chosen.'}</p>
            <p class="note">
              The median of {source.bookmakers.join(', ')}, with the margin taken out by the {source.method ===
              'shin'
                ? 'Shin'
                : source.method}
              method. A reading is used for {source.maxAgeMinutes} min.
            </p>
          </Part>
        </div>
      </div>
      {#if asked === 'settings'}<SettingsDialog editing={source} {onclose} />{/if}
    {/snippet}
  </Loaded>
</Panel>

{#if asked === 'key'}
  <FormDialog
    title="The key for The Odds API"
    action="Save key"
    submit={() => dataOf(api.PUT('/sportsbooks/key', { body: { key } }))}
    {onclose}
  >
    {#if !isSecureContext}
      <Notice tone="bad">This page came over plain HTTP, so anyone on the network could read the key.</Notice>
    {/if}
    <Field label="Key" hint="It is stored encrypted and is never shown again, to people or to agents.">
      <input type="password" bind:value={key} required autocomplete="off" spellcheck="false" />
    </Field>
  </FormDialog>
{:else if asked === 'removal'}
  <FormDialog
    title="Remove the key?"
    action="Remove"
    look="destroy"
    submit={() => dataOf(api.DELETE('/sportsbooks/key'))}
    {onclose}
  >
    <p>This desk's copy is erased, and it reads no more odds. The key itself stays valid.</p>
  </FormDialog>
{/if}

<style>
  .pair {
    --least: 280px;
    column-gap: 32px;
  }
</style>
