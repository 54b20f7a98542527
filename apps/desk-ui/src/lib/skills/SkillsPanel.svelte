<script lang="ts">
  import type { Agent } from '../api/types.ts';

  let { agent }: { agent: Agent } = $props();
</script>

<span hidden>{agent.id}</span>
