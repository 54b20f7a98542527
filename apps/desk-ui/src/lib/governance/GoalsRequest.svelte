<script lang="ts">
  import type { Approval } from '../api/types.ts';
  import { liveGoals } from '../goals/goals.ts';
  import { termsOf } from './terms.ts';

  let { approval }: { approval: Approval } = $props();

  const present = liveGoals();
</script>

<ol class="card divided">
  {#each termsOf('goals', approval).goals as { title, description, target, parentId }, index (index)}
    <li>
      <h3>{title}</h3>
      {#if description}<p class="written">{description}</p>{/if}
      {#if target}<p class="note">
          Target: {target.measure}
          {target.bound.replace('-', ' ')}
          {target.value}
        </p>{/if}
      {#if parentId}<p class="note">Under: {present.value?.find(({ id }) => id === parentId)?.title}</p>{/if}
    </li>
  {/each}
</ol>
