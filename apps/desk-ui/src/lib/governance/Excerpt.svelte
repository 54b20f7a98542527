<script lang="ts">
  let { label, text }: { label: string; text: string } = $props();
</script>

<div class="stack tight">
  <h3 class="note">{label}</h3>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a keyboard must be able to scroll it) -->
  <blockquote class="written" tabindex="0">{text}</blockquote>
</div>

<style>
  .stack {
    gap: 2px;
  }
  blockquote {
    max-height: 14lh;
    margin: 0;
    padding-left: 10px;
    overflow-y: auto;
    border-left: 2px solid var(--line-strong);
  }
</style>
