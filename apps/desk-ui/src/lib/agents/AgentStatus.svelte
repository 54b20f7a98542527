<script lang="ts">
  import type { Agent } from '../api/types.ts';
  import Status from '../ui/Status.svelte';

  let { agent }: { agent: Agent } = $props();
</script>

<Status status={agent.status} label={agent.pausedFor === 'budget' ? 'Budget spent' : undefined} />
