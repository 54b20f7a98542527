<script lang="ts">
  let { url }: { url: string | null | undefined } = $props();
</script>

<!-- A feed can give any address, and only a web page is safe to open. -->
{#if url && /^https?:\/\//i.test(url)}
  <p><a class="link" href={url} target="_blank" rel="noreferrer">Open the source</a></p>
{/if}
