<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import type { Desk } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Panel from '../ui/Panel.svelte';
  import SavingSelect from '../ui/SavingSelect.svelte';
  import Status from '../ui/Status.svelte';
  import PauseButton from './PauseButton.svelte';

  let { desk }: { desk: Desk } = $props();

  const workspace = useWorkspace();
  const options = [
    ['take', 'Takes'],
    ['rest', 'Rests'],
  ] as const;
  const executions = $derived(new Map(desk.strategies.map(({ name, execution }) => [name, execution])));
  // An agent may forecast under a name that the desk does not list, and that can be paused too.
  const names = $derived([...new Set([...executions.keys(), ...desk.paused.strategies])]);
</script>

<Panel title="Strategies" flush>
  <div class="divided">
    {#each names as name (name)}
      {const isPaused = $derived(desk.paused.strategies.includes(name))}
      {const execution = $derived(executions.get(name))}
      <div class="stack tight" role="group" aria-label={name}>
        <div class="spread"><strong>{name}</strong><Status status={isPaused ? 'paused' : 'active'} /></div>
        <div class="row">
          {#if execution}
            <SavingSelect
              label="Orders of {name}"
              value={execution}
              {options}
              disabled={!workspace.can('trade')}
              save={(chosen) =>
                dataOf(
                  workspace.api.PATCH('/desk/strategies/{name}', {
                    params: { path: { name } },
                    body: { execution: chosen },
                  }),
                )}
            />
          {/if}
          <PauseButton of={{ strategy: name }} {isPaused} />
        </div>
      </div>
    {/each}
    <p class="note">An order either takes what is offered, or rests at the best bid and waits.</p>
  </div>
</Panel>
