<script lang="ts">
  import { useWorkspace } from '../company/workspace.ts';
  import Loaded from '../ui/Loaded.svelte';
  import Panel from '../ui/Panel.svelte';
  import FunnelSummary from './FunnelSummary.svelte';
  import { liveFunnel } from './live-funnel.ts';

  const workspace = useWorkspace();
  const query = liveFunnel();
</script>

<Panel title="Why is it not trading?">
  {#snippet aside()}<a class="link" href={workspace.href('funnel')}>Each market</a>{/snippet}
  <Loaded {query}>
    {#snippet children(funnel)}<FunnelSummary {funnel} />{/snippet}
  </Loaded>
</Panel>
