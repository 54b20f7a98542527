<script lang="ts">
  import type { Skill } from './skills.ts';

  let { source }: { source: Skill['source'] } = $props();
</script>

<p class="note">
  {#if source}
    From {source.url}{source.folder && `, in ${source.folder}`}, pinned to
    <code title={source.commit}>{source.commit.slice(0, 12)}</code>
  {:else}
    Not from a repository
  {/if}
</p>
