<script lang="ts">
  import type { Snippet } from 'svelte';
  import Icon from './Icon.svelte';

  let { title, onclose, children }: { title: string; onclose: () => void; children: Snippet } = $props();

  function open(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement;
    dialog.showModal();
    dialog.querySelector<HTMLElement>('form :is(input, textarea, select)')?.focus();
    // The browser gives the focus back when a dialog closes, but not when it is removed.
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }
</script>

<dialog class="card" aria-label={title} {onclose} {@attach open}>
  <header>
    <h2>{title}</h2>
    <button class="quiet" aria-label="Close" onclick={onclose}><Icon name="cross" /></button>
  </header>
  {@render children()}
</dialog>

<style>
  dialog {
    width: min(560px, 100vw - 24px);
    max-width: none;
    padding: 12px 20px 20px;
    border-color: var(--line-strong);
    box-shadow: var(--shadow);
    color: inherit;
    text-align: left;
    white-space: normal;
  }
  dialog::backdrop {
    background: rgb(8 11 16 / 0.5);
  }
  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    margin: 0 -8px 8px 0;
  }
  h2 {
    font-size: 1rem;
  }
</style>
