<script lang="ts">
  import { afterNavigate } from '$app/navigation';
  import { useWorkspace } from '../company/workspace.ts';
  import Dialog from '../ui/Dialog.svelte';
  import Icon from '../ui/Icon.svelte';
  import Menu from './Menu.svelte';
  import { destinationsOf } from './navigation.ts';
  import NavLink from './NavLink.svelte';

  const workspace = useWorkspace();
  let isMenuOpen = $state(false);
  afterNavigate(() => (isMenuOpen = false));
</script>

<nav aria-label="Main pages">
  {#each destinationsOf(workspace).flat().slice(0, 4) as to (to.href)}<NavLink {to} stacked />{/each}
  <button class="quiet" onclick={() => (isMenuOpen = true)}><Icon name="menu" size={20} /> Menu</button>
</nav>
{#if isMenuOpen}<Dialog title="Menu" onclose={() => (isMenuOpen = false)}><Menu /></Dialog>{/if}

<style>
  nav {
    position: fixed;
    inset: auto 0 0;
    z-index: 2;
    display: none;
    grid-template: 48px / repeat(5, 1fr);
    padding: 4px 6px max(4px, env(safe-area-inset-bottom));
    border-top: 1px solid var(--line);
    background: var(--surface);
  }
  button {
    flex-direction: column;
    gap: 1px;
    font-size: 0.7rem;
    font-weight: 500;
  }
  @media (max-width: 800px) {
    nav {
      display: grid;
    }
  }
</style>
