<script lang="ts">
  import type { Snippet } from 'svelte';
  import { Attempt } from './attempt.svelte.ts';

  let { act, look, children }: { act: () => Promise<unknown>; look?: string; children: Snippet } = $props();

  const attempt = new Attempt();
</script>

<button class={look} aria-busy={attempt.isBusy} onclick={() => attempt.run(act)}>{@render children()}</button>
{#if attempt.problem}<p role="alert">{attempt.problem}</p>{/if}

<style>
  p {
    color: var(--bad);
    font-size: var(--small);
    white-space: normal;
  }
</style>
