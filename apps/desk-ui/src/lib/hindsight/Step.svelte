<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Run } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { describeWakes } from '../runs/wakes.ts';
  import Icon from '../ui/Icon.svelte';
  import type { IconName } from '../ui/icons.ts';
  import When from '../ui/When.svelte';

  interface Props {
    icon: IconName;
    title: string;
    by?: { readonly name: string } | null;
    at: string;
    /** For a time that is not on the desk's clock, where the two differ. */
    onWallClock?: boolean;
    run?: Run | undefined;
    children: Snippet;
  }
  let { icon, title, by, at, onWallClock = false, run, children }: Props = $props();

  const workspace = useWorkspace();
</script>

<li aria-label={title}>
  <span class="mark card"><Icon name={icon} size={15} /></span>
  <div class="card stack tight">
    <div class="row head">
      <h2>
        {title}{#if by}<span class="muted">&nbsp;· {by.name}</span>{/if}
      </h2>
      <span class="note">
        <When {at} />{onWallClock && workspace.desk?.mode === 'replay' ? ' (wall clock)' : ''}
      </span>
    </div>
    {@render children()}
    {#if run}
      <p class="note">
        <a class="link" href={workspace.href('agents', run.agentId, 'runs', run.id)}>Its run and log</a>. It
        woke for: {describeWakes(run)}
      </p>
    {/if}
  </div>
</li>

<style>
  li {
    position: relative;
    display: grid;
    grid-template-columns: 30px minmax(0, 1fr);
    gap: 10px;
    padding-bottom: var(--gap);
    &:not(:last-child)::before {
      position: absolute;
      inset: 38px auto -8px 14px;
      border-left: 2px solid var(--line);
      content: '';
    }
  }
  .mark {
    display: grid;
    place-items: center;
    height: 30px;
    margin-top: 8px;
    border-radius: 50%;
    color: var(--muted);
  }
  .stack {
    padding: 12px 16px;
  }
  .head {
    justify-content: space-between;
  }
  h2 span {
    font-weight: 400;
  }
</style>
