<script lang="ts">
  import { useWorkspace } from '#lib/company/workspace.ts';
  import StartPaper from '#lib/desk/StartPaper.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import ChecksPanel from '#lib/venues/ChecksPanel.svelte';
  import GoLive from '#lib/venues/GoLive.svelte';
  import VenuePanel from '#lib/venues/VenuePanel.svelte';

  const workspace = useWorkspace();
  const desk = $derived(workspace.desk!);
</script>

<PageHeader title="Venues" about="Where the desk gets its prices, and where it trades.">
  {#if desk.mode === 'paper' && workspace.can('manage') && workspace.venues.value}
    <GoLive venues={workspace.venues.value} />
  {/if}
</PageHeader>

{#if desk.mode === 'replay'}
  <div class="card stack none">
    <h2>A replay connects to no venue</h2>
    <p class="muted">
      A paper desk is a copy of this company that follows Kalshi's and Polymarket's live prices and fills its
      orders on paper. It needs no keys. {workspace.me.operator ? '' : 'The operator can start one.'}
    </p>
    <StartPaper look="primary" />
  </div>
{:else}
  <Loaded query={workspace.venues}>
    {#snippet children(venues)}
      <div class="pair">
        {#each venues as venue (venue.venue)}<VenuePanel {venue} {desk} />{/each}
      </div>
    {/snippet}
  </Loaded>
  {#if workspace.can('manage')}<ChecksPanel />{/if}
{/if}

<style>
  .pair {
    --least: 420px;
  }
  .none {
    --gap: 10px;
    justify-items: center;
    padding: 32px 16px;
    text-align: center;
    > p {
      max-width: 60ch;
    }
  }
</style>
