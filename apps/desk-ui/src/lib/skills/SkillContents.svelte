<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { quantity } from '../format/numbers.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Badge from '../ui/Badge.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import SkillFile from './SkillFile.svelte';
  import SkillSource from './SkillSource.svelte';

  let { id }: { id: string } = $props();

  const { api } = useWorkspace();
  const query = new LiveQuery([], () => dataOf(api.GET('/skills/{id}', byId(id))), { key: () => id });
  const opened = $state<Record<string, boolean>>({});
</script>

<Loaded {query}>
  {#snippet children({ source, files })}
    <div class="stack tight">
      <SkillSource {source} />
      <SkillFile {id} path="SKILL.md" />
      {#each files.filter(({ path }) => path !== 'SKILL.md') as { path, bytes, executable } (path)}
        <details bind:open={opened[path]}>
          <summary>
            <code>{path}</code>
            <span class="note">{quantity(bytes)} bytes</span>
            {#if executable}<Badge tone="warn">Program</Badge>{/if}
          </summary>
          {#if opened[path]}<SkillFile {id} {path} />{/if}
        </details>
      {/each}
    </div>
  {/snippet}
</Loaded>

<style>
  summary {
    padding: 4px 0;
    cursor: pointer;
  }
</style>
