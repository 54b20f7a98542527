<script lang="ts">
  let { url, text, look }: { url: string | null; text: string; look?: string } = $props();
</script>

<!-- A feed can give any address, and only a web page is safe to open. -->
{#if url && /^https?:\/\//i.test(url)}
  <a class={look} href={url} target="_blank" rel="noreferrer">{text}</a>
{:else}
  {text}
{/if}
