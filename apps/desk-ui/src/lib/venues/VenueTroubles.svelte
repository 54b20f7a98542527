<script lang="ts">
  import type { Desk } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { labelOf } from '../format/words.ts';
  import Badge from '../ui/Badge.svelte';
  import Icon from '../ui/Icon.svelte';
  import { troublesOf } from './health.ts';

  let { desk }: { desk: Desk } = $props();

  const workspace = useWorkspace();
</script>

{#each workspace.venues.value ?? [] as venue (venue.venue)}
  {#each troublesOf(venue, desk.running) as trouble (trouble)}
    <a class="row" href={workspace.href('venues')}>
      <Badge tone="bad"><Icon name="alert" size={12} />{labelOf(venue.venue)} {trouble}</Badge>
    </a>
  {/each}
{/each}
