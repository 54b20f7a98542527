<script lang="ts">
  import type { Agent } from '../api/types.ts';
  import WebhookSecret from './WebhookSecret.svelte';

  let { agent }: { agent: Agent } = $props();
</script>

{#if agent.runtime.kind === 'http'}
  {#key agent.id}<WebhookSecret agentId={agent.id} />{/key}
{/if}
