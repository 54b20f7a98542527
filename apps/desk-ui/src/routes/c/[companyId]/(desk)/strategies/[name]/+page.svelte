<script lang="ts">
  import { goto } from '$app/navigation';
  import { page } from '$app/state';
  import { dataOf } from '#lib/api/client.ts';
  import type { Scorecard, Strategy } from '#lib/api/types.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { percent, roundDollars } from '#lib/format/numbers.ts';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import PauseButton from '#lib/risk/PauseButton.svelte';
  import CapitalDialog from '#lib/strategies/CapitalDialog.svelte';
  import ForecastsPanel from '#lib/strategies/ForecastsPanel.svelte';
  import ParametersPanel from '#lib/strategies/ParametersPanel.svelte';
  import Record from '#lib/strategies/Record.svelte';
  import SourcePanel from '#lib/strategies/SourcePanel.svelte';
  import { byName, kindLabels } from '#lib/strategies/strategies.ts';
  import StrategyStatus from '#lib/strategies/StrategyStatus.svelte';
  import ActionButton from '#lib/ui/ActionButton.svelte';
  import FormDialog from '#lib/ui/FormDialog.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';
  import Notice from '#lib/ui/Notice.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';

  const workspace = useWorkspace();
  const { api } = workspace;
  const name = $derived(page.params.name!);
  let dialog = $state<'capital' | 'remove'>();
  // Word of the removal can arrive before the page is left, and there is then nothing to read.
  let isRemoving = false;
  const query = new LiveQuery<Strategy>(
    ['strategy', 'desk'],
    async (shown) => (isRemoving && shown) || dataOf(api.GET('/strategies/{name}', byName(name))),
    {
      key: () => name,
    },
  );
  const record = new LiveQuery<Scorecard>(
    ['strategy', 'market'],
    async (shown) => (isRemoving && shown) || dataOf(api.GET('/strategies/{name}/scorecard', byName(name))),
    { key: () => [name, query.value?.version], restMs: 10_000 },
  );

  async function remove(): Promise<void> {
    isRemoving = true;
    try {
      await dataOf(api.DELETE('/strategies/{name}', byName(name)));
      await goto(workspace.href('strategies'));
    } finally {
      isRemoving = false;
    }
  }
</script>

<Loaded {query}>
  {#snippet children(strategy)}
    {const { kind, version, status, fault, capital, weight, params } = $derived(strategy)}
    {const hasCapital = $derived(Number(capital) > 0)}
    {const isPaused = $derived(workspace.desk!.paused.strategies.includes(name))}
    <PageHeader title={name} parent={{ label: 'Strategies', href: workspace.href('strategies') }}>
      {#snippet about()}<StrategyStatus {status} />{kindLabels[kind]}, version {version}{/snippet}
      {#if workspace.can('forecast')}<button onclick={() => (dialog = 'remove')}>Remove</button>{/if}
      {#if hasCapital || isPaused}<PauseButton of={{ strategy: name }} {isPaused} />{/if}
      {#if workspace.can('trade')}
        <button class="primary" onclick={() => (dialog = 'capital')}>
          {hasCapital ? 'Change capital' : 'Give capital'}
        </button>
      {/if}
    </PageHeader>
    {#if fault}
      <Notice tone="bad">
        <div class="stack tight">
          <p class="written">{fault}</p>
          {#if workspace.can('forecast')}
            <div class="row">
              <ActionButton act={() => dataOf(api.POST('/strategies', { body: { name, params } }))}>
                Run it again
              </ActionButton>
            </div>
          {/if}
        </div>
      </Notice>
    {/if}
    <div class="with-rail">
      <div class="stack">
        <Panel title="Against the market">
          <Loaded query={record}>{#snippet children(scorecard)}<Record {scorecard} />{/snippet}</Loaded>
        </Panel>
        <ForecastsPanel strategy={name} />
        {#if kind === 'plug-in'}<SourcePanel {name} {version} />{/if}
      </div>
      <div class="stack">
        <Panel title="Standing">
          <div class="stack">
            <dl class="facts">
              <dt>Capital</dt>
              <dd>{hasCapital ? roundDollars(capital) : 'None'}</dd>
              <dt>Weight</dt>
              <dd>{percent(weight)}</dd>
            </dl>
            <p class="note">
              The weight is how much of a forecast's distance from the price the desk believes. The Quant fits
              it each hour from settled forecasts.
            </p>
          </div>
        </Panel>
        {#if Object.keys(params).length > 0}<ParametersPanel {strategy} />{/if}
      </div>
    </div>
    {#if dialog === 'capital'}
      <CapitalDialog {strategy} scorecard={record.value} onclose={() => (dialog = undefined)} />
    {:else if dialog === 'remove'}
      <FormDialog title="Remove {name}?" action="Remove" submit={remove} onclose={() => (dialog = undefined)}>
        <p>
          It stops forecasting and loses its capital. Its positions stay open, and its forecasts stay on
          record.
        </p>
      </FormDialog>
    {/if}
  {/snippet}
</Loaded>
