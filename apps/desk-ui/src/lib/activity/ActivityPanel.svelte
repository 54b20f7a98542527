<script lang="ts">
  import { MediaQuery } from 'svelte/reactivity';
  import Empty from '../ui/Empty.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Panel from '../ui/Panel.svelte';
  import Chapter from './Chapter.svelte';
  import { BEATS_MAX, liveRecords } from './records.ts';
  import { chaptersOf, storyOf } from './story.ts';

  const records = liveRecords();
  // Beside the other panels it scrolls within their height. Above them it must not push them out of reach.
  const isBeside = new MediaQuery('min-width: 1201px');
</script>

<Panel title="Activity" flush>
  {#snippet aside()}<span class="note">Newest first, on the desk's clock</span>{/snippet}
  <Loaded query={records}>
    {#snippet children(known)}
      {const chapters = $derived(chaptersOf(storyOf(known).slice(0, isBeside.current ? BEATS_MAX : 10)))}
      {#if chapters.length > 0}
        <ol class={['divided', { scrolling: isBeside.current }]}>
          {#each chapters as beats (beats.at(-1)?.key)}<Chapter {beats} />{/each}
        </ol>
      {:else}
        <Empty>
          Nothing yet. Research raises signals, Quant prices them, Trader proposes orders, and the gate judges
          each one. Every step will show here.
        </Empty>
      {/if}
    {/snippet}
  </Loaded>
</Panel>

<style>
  .scrolling {
    height: 100%;
    overflow-y: auto;
    contain: size;
    scrollbar-width: thin;
  }
</style>
