<script lang="ts">
  import MarketName from '../markets/MarketName.svelte';
  import Panel from '../ui/Panel.svelte';
  import PauseButton from './PauseButton.svelte';

  let { markets }: { markets: readonly string[] } = $props();
</script>

<Panel title="Paused markets" flush>
  <div class="divided">
    {#each markets as market (market)}
      <div class="spread"><span><MarketName {market} /></span><PauseButton of={{ market }} isPaused /></div>
    {:else}
      <p class="muted">None. A market is paused from its own page.</p>
    {/each}
  </div>
</Panel>
