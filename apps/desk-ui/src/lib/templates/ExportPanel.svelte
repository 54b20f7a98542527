<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import Panel from '../ui/Panel.svelte';
  import { save } from '../workspaces/downloads.ts';

  const { api } = useWorkspace();

  async function download(): Promise<void> {
    const template = await dataOf(api.GET('/template'));
    save({
      name: 'template.json',
      bytes: new TextEncoder().encode(`${JSON.stringify(template, undefined, 2)}\n`),
    });
  }
</script>

<Panel title="Template">
  {#snippet aside()}<ActionButton act={download}>Export</ActionButton>{/snippet}
  <p class="muted">
    The company as a file that any Vigil can import: its goals, agents, skills, strategies and limits. It
    holds no key and no record.
  </p>
</Panel>
