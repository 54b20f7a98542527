<script lang="ts">
  import { labelOf } from '../format/words.ts';
  import Badge from './Badge.svelte';
  import { toneOf } from './tone.ts';

  let { status, label }: { status: string; label?: string } = $props();
</script>

<Badge tone={toneOf(status)}>{label ?? labelOf(status)}</Badge>
