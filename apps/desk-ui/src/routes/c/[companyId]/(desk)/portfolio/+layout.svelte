<script lang="ts">
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { labelOf } from '#lib/format/words.ts';
  import Headlines from '#lib/portfolio/Headlines.svelte';
  import { livePortfolio } from '#lib/portfolio/live-portfolio.ts';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Tabs from '#lib/ui/Tabs.svelte';
  import type { LayoutProps } from './$types';

  let { children }: LayoutProps = $props();

  const workspace = useWorkspace();
  const portfolio = livePortfolio();
  const tabs = [
    { label: 'Positions', href: workspace.href('portfolio') },
    ...['orders', 'fills', 'settlements', 'profit', 'proposals', 'journal'].map((name) => ({
      label: labelOf(name),
      href: workspace.href('portfolio', name),
    })),
  ];
</script>

<PageHeader title="Portfolio" about="Orders and positions, from the ledger." />
<Headlines {portfolio} />
<Tabs label="Records" {tabs} />
{@render children()}
