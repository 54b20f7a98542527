<script lang="ts">
  import type { Snippet } from 'svelte';
  import { isDatabaseDown } from '../api/database.svelte.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import DeskBar from '../desk/DeskBar.svelte';
  import DeskNotices from '../desk/DeskNotices.svelte';
  import DatabaseDown from '../ui/DatabaseDown.svelte';
  import Notice from '../ui/Notice.svelte';
  import When from '../ui/When.svelte';
  import Menu from './Menu.svelte';
  import PhoneBar from './PhoneBar.svelte';

  let { children }: { children: Snippet } = $props();

  const workspace = useWorkspace();
  const lostAt = $derived(workspace.connection.lostAt);
</script>

<a class="skip card" href="#page">Skip to the page</a>
<div class="shell">
  <aside>
    <a class="row brand" href={workspace.href()}>
      <img src="/icon.svg" alt="" width="22" height="22" />Vigil
    </a>
    <Menu />
  </aside>
  <div>
    <header>
      {#if workspace.desk}<DeskBar desk={workspace.desk} />{/if}
      {#if isDatabaseDown()}
        <DatabaseDown banner>
          {#if lostAt}Figures are from <When at={lostAt} relative />.{/if}
        </DatabaseDown>
      {:else if lostAt}
        <Notice tone="bad" banner>
          <strong>Connection lost.</strong> Prices and figures are from <When at={lostAt} relative />.
          Reconnecting…
        </Notice>
      {/if}
    </header>
    <main id="page" tabindex="-1">
      {#if workspace.desk}<DeskNotices desk={workspace.desk} />{/if}
      <div class={['page stack', { old: lostAt || isDatabaseDown() }]}>{@render children()}</div>
    </main>
  </div>
</div>
<PhoneBar />

<style>
  :global(html) {
    scroll-padding-block: 100px 80px;
  }
  .shell {
    display: grid;
    grid-template-columns: 224px minmax(0, 1fr);
  }
  aside {
    position: sticky;
    top: 0;
    display: flex;
    flex-direction: column;
    height: 100dvh;
    padding: 0 10px 10px;
    overflow-y: auto;
    border-right: 1px solid var(--line);
    background: var(--surface);
  }
  .brand {
    flex: none;
    height: 52px;
    padding: 0 7px;
    font-size: 1rem;
    font-weight: 650;
    text-decoration: none;
  }
  header {
    position: sticky;
    top: 0;
    z-index: 2;
  }
  .page {
    max-width: 1480px;
    margin: 0 auto;
    padding: 18px var(--gutter) 40px;
  }
  .old {
    filter: grayscale(1);
  }
  .skip {
    position: fixed;
    top: -60px;
    left: 8px;
    z-index: 3;
    padding: 8px 12px;
    &:focus {
      top: 8px;
    }
  }

  @media (max-width: 800px) {
    .shell {
      display: block;
    }
    aside {
      display: none;
    }
    .page {
      padding-block: 14px 88px;
    }
  }
</style>
