<script lang="ts">
  import { page } from '$app/state';

  let { label, tabs }: { label: string; tabs: readonly { label: string; href: string }[] } = $props();
</script>

<nav aria-label={label}>
  {#each tabs as tab (tab.href)}
    <a href={tab.href} aria-current={page.url.pathname === tab.href ? 'page' : undefined}>{tab.label}</a>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
  }
  a {
    display: flex;
    align-items: center;
    min-height: var(--control);
    padding: 0 12px;
    border: 1px solid transparent;
    border-radius: 6px;
    color: var(--muted);
    font-weight: 550;
    &:hover {
      color: var(--text);
      text-decoration: none;
    }
    &[aria-current] {
      border-color: var(--line-strong);
      background: var(--surface);
      color: var(--text);
    }
  }
  @media (max-width: 600px) {
    nav {
      --control: 34px;
      display: grid;
      grid-template-columns: repeat(4, auto);
    }
    a {
      justify-content: center;
      padding: 0;
    }
  }
</style>
