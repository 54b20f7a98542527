<script lang="ts">
  import CompanyFrame from '#lib/shell/CompanyFrame.svelte';
  import type { LayoutProps } from './$types';

  let { params, children }: LayoutProps = $props();
</script>

<!-- A page reads its records once it is made, so other ids in the address must make a new one. -->
{#key params.companyId}
  <CompanyFrame companyId={params.companyId}>
    {#key JSON.stringify(params)}{@render children()}{/key}
  </CompanyFrame>
{/key}
