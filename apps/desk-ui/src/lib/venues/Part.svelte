<script lang="ts">
  import type { Snippet } from 'svelte';
  import { useWorkspace } from '../company/workspace.ts';

  interface Props {
    title: string;
    summary?: string;
    /** Shown only to an owner. */
    controls?: Snippet;
    children: Snippet;
  }
  let { title, summary, controls, children }: Props = $props();

  const workspace = useWorkspace();
</script>

<div class="stack tight" role="group" aria-label={title}>
  <div class="row heading">
    <h3>
      {title}
      {#if summary}<span class="note">{summary}</span>{/if}
    </h3>
    {#if workspace.can('manage')}{@render controls?.()}{/if}
  </div>
  {@render children()}
</div>

<style>
  .heading {
    min-height: var(--control);
  }
  h3 {
    flex: 1;
  }
  .note {
    margin-left: 4px;
  }
</style>
