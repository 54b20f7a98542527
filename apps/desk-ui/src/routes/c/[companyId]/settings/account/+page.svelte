<script lang="ts">
  import GrantsPanel from '#lib/mcp/GrantsPanel.svelte';
  import McpPanel from '#lib/mcp/McpPanel.svelte';
  import PasswordPanel from '#lib/people/PasswordPanel.svelte';
  import ProfilePanel from '#lib/people/ProfilePanel.svelte';
  import TokensPanel from '#lib/people/TokensPanel.svelte';
</script>

<div class="with-rail">
  <div class="stack">
    <div class="pair" style:--least="280px"><ProfilePanel /><PasswordPanel /></div>
    <TokensPanel /><GrantsPanel />
  </div>
  <McpPanel />
</div>
