<script lang="ts">
  import type { Snippet } from 'svelte';
  import Icon from './Icon.svelte';
  import type { Tone } from './tone.ts';

  interface Props {
    tone?: Tone;
    /** Runs from edge to edge of the page. */
    banner?: boolean;
    children: Snippet;
  }
  let { tone = 'neutral', banner = false, children }: Props = $props();

  const iconByTone = { neutral: 'info', accent: 'info', good: 'check', warn: 'alert', bad: 'alert' } as const;
</script>

<div class={['notice', { banner }]} data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
  <span><Icon name={iconByTone[tone]} size={15} /></span>
  <div>{@render children()}</div>
</div>

<style>
  .notice {
    display: flex;
    gap: 8px;
    padding: 8px 12px;
    border-radius: 6px;
    background: var(--wash);
  }
  .banner {
    padding: 6px var(--gutter);
    border-bottom: 1px solid var(--line);
    border-radius: 0;
    font-size: var(--small);
  }
  span {
    display: flex;
    align-items: center;
    height: 1lh;
    color: var(--tone);
  }
  div div {
    flex: 1;
    min-width: 0;
  }
</style>
