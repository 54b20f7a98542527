<script lang="ts">
  import type { Approval } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { revealHidden } from '../skills/skills.ts';

  let { approval }: { approval: Approval } = $props();

  const workspace = useWorkspace();
  const { name, version, fromVersion, source, params } = $derived(
    approval.terms as {
      name: string;
      version: string;
      fromVersion: string | null;
      source: string | null;
      params: Record<string, unknown>;
    },
  );
</script>

<p>
  Version {version} starts in shadow.
  {#if fromVersion !== null}
    It replaces <a class="link" href={workspace.href('strategies', name)}>version {fromVersion}</a>, which
    loses any capital that it has.
  {/if}
</p>
<dl class="facts">
  {#each Object.entries(params) as [parameter, value] (parameter)}
    <dt>{parameter}</dt>
    <dd>{String(value)}</dd>
  {/each}
</dl>
{#if source !== null}<pre>{revealHidden(source)}</pre>{/if}
