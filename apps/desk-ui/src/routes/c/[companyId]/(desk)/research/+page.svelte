<script lang="ts">
  import NewsPanel from '#lib/research/NewsPanel.svelte';
  import SignalsPanel from '#lib/research/SignalsPanel.svelte';
  import Sources from '#lib/research/Sources.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
</script>

<PageHeader title="Research" about="What the desk reads, and the signals that come of it." />
<div class="with-rail">
  <div class="stack">
    <SignalsPanel />
    <NewsPanel />
  </div>
  <div class="stack"><Sources /></div>
</div>
