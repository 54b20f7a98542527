<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import type { VersionedDocument } from './document.ts';
  import HistoryPanel from './HistoryPanel.svelte';

  const workspace = useWorkspace();
  const { api } = workspace;
  const document: VersionedDocument = $derived({
    noun: 'strategy document',
    list: (query) => dataOf(api.GET('/strategy-document/versions', { params: { query } })),
    save: workspace.can('manage') ? (body) => dataOf(api.PUT('/strategy-document', { body })) : undefined,
  });
</script>

<HistoryPanel title="Strategy history" {document} />
