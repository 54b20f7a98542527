<script lang="ts">
  import { companyUrl } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import Panel from '../ui/Panel.svelte';

  const { id } = useWorkspace();
  const ways = [
    {
      label: 'Address',
      value: `${location.origin}${companyUrl(id)}/mcp`,
      hint: 'Give an assistant only this, and it asks you for access to read and to write tickets. With one of your API tokens it can also trade within the limits.',
    },
    {
      label: 'Command',
      value: `vigil mcp --company ${id}`,
      hint: "On the server's machine it acts for the operator, with no token.",
    },
  ];
</script>

<Panel title="Connect an assistant">
  <div class="stack">
    <p class="note">
      Over MCP, an assistant can read the company and work on your behalf. It cannot approve a request or
      loosen a limit.
    </p>
    {#each ways as { label, value, hint } (label)}
      <Field {label} {hint}>
        <textarea readonly rows="3" {value} onfocus={({ currentTarget }) => currentTarget.select()}
        ></textarea>
      </Field>
    {/each}
  </div>
</Panel>

<style>
  textarea {
    min-height: 0;
    field-sizing: content;
    font-family: var(--mono);
    font-size: var(--small);
    resize: none;
    word-break: break-all;
  }
</style>
