<script lang="ts">
  import { untrack } from 'svelte';
  import { dataOf } from '../api/client.ts';
  import type { Agent } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Loaded from '../ui/Loaded.svelte';

  let { agent, onclose }: { agent: Agent; onclose: () => void } = $props();

  const { api, desk } = useWorkspace();
  const { id: agentId, name, runtime, jobDescription: before } = untrack(() => agent);
  const isBuiltIn = runtime.kind === 'builtin';
  const funded = new LiveQuery([], async () =>
    isBuiltIn && desk
      ? (await dataOf(api.GET('/strategies'))).items.filter(({ capital }) => Number(capital) > 0)
      : [],
  );
  let diagnosis = $state('');
  let jobDescription = $state(before);
  const typed = $state<Record<string, Record<string, string>>>({});

  function start(): Promise<unknown> {
    const parameters = Object.fromEntries(
      Object.entries(typed)
        .map(
          ([strategy, values]) =>
            [strategy, Object.entries(values).filter(([, value]) => value !== '')] as const,
        )
        .filter(([, values]) => values.length > 0)
        .map(([strategy, values]) => [strategy, Object.fromEntries(values)]),
    );
    const body = { agentId, diagnosis, parameters, ...(!isBuiltIn && { jobDescription }) };
    return dataOf(api.POST('/successions', { body }));
  }
</script>

<FormDialog title="A successor for {name}" action="Start in shadow" submit={start} {onclose}>
  <Field label="Diagnosis" hint="What went wrong, and why the change should mend it.">
    <textarea bind:value={diagnosis} required maxlength="4000" rows="3"></textarea>
  </Field>
  {#if isBuiltIn}
    <Loaded query={funded}>
      {#snippet children(strategies)}
        {#each strategies as strategy (strategy.name)}
          {#each Object.entries(strategy.params) as [key, value] (key)}
            <Field label="{strategy.name}: {key}" hint={strategy.declared[key]?.about}>
              <input
                placeholder={String(value)}
                oninput={({ currentTarget }) =>
                  (typed[strategy.name] = { ...typed[strategy.name], [key]: currentTarget.value })}
              />
            </Field>
          {/each}
        {:else}
          <p class="muted">No strategy has capital, so there is nothing to change.</p>
        {/each}
      {/snippet}
    </Loaded>
  {:else}
    <Field label="Job description">
      <textarea bind:value={jobDescription} required rows="10"></textarea>
    </Field>
  {/if}
</FormDialog>
