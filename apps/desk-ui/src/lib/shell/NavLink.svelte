<script lang="ts">
  import { page } from '$app/state';
  import { useWorkspace } from '../company/workspace.ts';
  import Icon from '../ui/Icon.svelte';
  import type { Destination } from './navigation.ts';

  let { to, stacked = false }: { to: Destination; stacked?: boolean } = $props();

  const workspace = useWorkspace();
  const section = $derived(page.url.pathname.split('/').slice(0, 4).join('/'));
  const waiting = $derived(to.href === workspace.href('inbox') ? workspace.waiting.value?.length : 0);
</script>

<a href={to.href} class={{ stacked }} aria-current={section === to.href ? 'page' : undefined}>
  <Icon name={to.icon} size={stacked ? 20 : 16} />
  {to.label}
  {#if waiting}<span class="count figure">{waiting}<span class="for-readers">&nbsp;waiting</span></span>{/if}
</a>

<style>
  a {
    position: relative;
    display: flex;
    align-items: center;
    gap: 10px;
    min-height: var(--control);
    padding: 0 10px;
    border-radius: 6px;
    color: var(--muted);
    font-weight: 500;
    &:hover,
    &[aria-current] {
      background: var(--sunken);
      color: var(--text);
      text-decoration: none;
    }
  }
  .count {
    min-width: 18px;
    margin-left: auto;
    padding: 0 5px;
    border-radius: 9px;
    background: var(--warn);
    color: var(--on-solid);
    font-size: 0.72rem;
    font-weight: 650;
    line-height: 18px;
    text-align: center;
  }
  .stacked {
    flex-direction: column;
    justify-content: center;
    gap: 1px;
    padding: 0;
    font-size: 0.7rem;
    .count {
      position: absolute;
      top: 1px;
      left: calc(50% + 5px);
    }
  }
</style>
