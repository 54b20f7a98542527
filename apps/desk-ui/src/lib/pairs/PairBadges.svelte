<script lang="ts">
  import { labelOf } from '../format/words.ts';
  import Badge from '../ui/Badge.svelte';
  import { directionOf, statusTones, verdicts, type Pair } from './pairs.ts';

  let { pair }: { pair: Pair } = $props();
</script>

<Badge tone={statusTones[pair.status]}>{labelOf(pair.status)}</Badge>
<Badge tone={verdicts[pair.verdict].tone}>{verdicts[pair.verdict].label}</Badge>
{#if pair.inverted !== null && pair.status !== 'rejected'}
  <span class="note">{directionOf(pair.inverted)}</span>
{/if}
