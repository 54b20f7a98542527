<script lang="ts">
  import { useWorkspace } from '#lib/company/workspace.ts';
  import BetsPanel from '#lib/sportsbooks/BetsPanel.svelte';
  import GamesPanel from '#lib/sportsbooks/GamesPanel.svelte';
  import SourcePanel from '#lib/sportsbooks/SourcePanel.svelte';
  import Notice from '#lib/ui/Notice.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';

  const workspace = useWorkspace();
</script>

<PageHeader
  title="Sportsbooks"
  about="Bookmakers' odds price the desk's markets. Bets are placed by a person, and recorded here."
/>

{#if workspace.desk!.mode === 'replay'}
  <Notice>A replay reads no odds. Start a paper desk from the Venues page for that.</Notice>
  <BetsPanel />
{:else}
  <SourcePanel />
  <BetsPanel />
  <GamesPanel />
{/if}
