<script lang="ts">
  import type { Strategy } from '../api/types.ts';
  import { labelOf } from '../format/words.ts';
  import Badge from '../ui/Badge.svelte';

  let { status }: Pick<Strategy, 'status'> = $props();

  const tones = { shadow: 'neutral', trading: 'good', paused: 'warn', set_aside: 'bad' } as const;
</script>

<Badge tone={tones[status]}>{labelOf(status)}</Badge>
