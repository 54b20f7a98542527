<script lang="ts">
  import Badge from '../ui/Badge.svelte';
  import { verdicts } from './words.ts';

  let { verdict }: { verdict: keyof typeof verdicts } = $props();

  const [label, tone] = $derived(verdicts[verdict]);
</script>

<Badge {tone}>{label}</Badge>
