<script lang="ts">
  import { useWorkspace } from '#lib/company/workspace.ts';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Tabs from '#lib/ui/Tabs.svelte';
  import type { LayoutProps } from './$types';

  let { children }: LayoutProps = $props();

  const workspace = useWorkspace();
  const tabs = [
    { label: 'Company', href: workspace.href('settings') },
    { label: 'People', href: workspace.href('settings', 'people') },
    { label: 'Alerts', href: workspace.href('settings', 'alerts') },
    { label: 'Your account', href: workspace.href('settings', 'account') },
  ];
</script>

<PageHeader title="Settings" />
<Tabs label="Settings" {tabs} />
{@render children()}
