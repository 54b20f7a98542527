<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import type { Agent } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import type { VersionedDocument } from './document.ts';
  import HistoryPanel from './HistoryPanel.svelte';

  let { agent }: { agent: Agent } = $props();

  const workspace = useWorkspace();
  const { api } = workspace;
  const { id } = $derived(agent);
  const document: VersionedDocument = $derived({
    noun: 'job description',
    list: (query) =>
      dataOf(api.GET('/agents/{id}/job-description/versions', { params: { path: { id }, query } })),
    save:
      workspace.can('manage') && agent.status !== 'fired'
        ? (body) => dataOf(api.PUT('/agents/{id}/job-description', { ...byId(id), body }))
        : undefined,
  });
</script>

{#key id}<HistoryPanel title="Job history" {document} />{/key}
