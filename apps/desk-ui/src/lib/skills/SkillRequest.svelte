<script lang="ts">
  import { liveAgents } from '../agents/agents.ts';
  import type { Approval } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import SkillContents from './SkillContents.svelte';

  let { approval }: { approval: Approval } = $props();

  const workspace = useWorkspace();
  const agents = liveAgents();
  const { agentIds, replacesId } = $derived(
    approval.terms as { agentIds: string[]; replacesId: string | null },
  );
  const names = $derived(
    agents.value?.filter(({ id }) => agentIds.includes(id)).map(({ name }) => name) ?? [],
  );
</script>

<p>
  {#if names.length > 0}It goes to {names.join(', ')}.{/if}
  {#if replacesId}
    Every agent that has <a class="link" href={workspace.href('skills', replacesId)}>the version before</a> gets
    this one.
  {/if}
  An agent follows a skill as it does its job description, and a local one can run its programs.
</p>
<SkillContents id={approval.subjectId} />
