<script lang="ts">
  import SourceLink from '../ui/SourceLink.svelte';
  import When from '../ui/When.svelte';
  import type { Grounds } from './grounds.ts';

  let { grounds }: { grounds: Grounds } = $props();

  const { news, signal, forecast, proposal, verdict } = $derived(grounds);
</script>

{#snippet step(who: string, at: string, words: string, url?: string | null)}
  <li>
    <p class="note">{who} · <When {at} /></p>
    <p class="written">{words}</p>
    <SourceLink {url} />
  </li>
{/snippet}

<section class="stack tight">
  <h3>How it came about</h3>
  <ol>
    {#if news}{@render step(
        `News from ${news.source}`,
        news.at,
        `${news.headline}\n${news.summary}`,
        news.url,
      )}{/if}
    {#if signal}
      {const lean = $derived(
        signal.direction === 'none' ? 'Favours neither side' : `Favours ${signal.direction.toUpperCase()}`,
      )}
      {const strength = $derived(`${lean}, with a strength of ${signal.strength.toFixed(2)} out of 1.`)}
      {@render step(
        `Signal by ${signal.author.name}`,
        signal.at,
        news ? strength : `${signal.summary}\n${strength}`,
      )}
    {/if}
    {#if forecast}{@render step(`Forecast by ${forecast.author.name}`, forecast.at, forecast.reason)}{/if}
    {@render step(`Proposal by ${proposal.author.name}`, verdict.at, proposal.reason)}
  </ol>
</section>

<style>
  section {
    margin-top: 4px;
    padding-top: 14px;
    border-top: 1px solid var(--line);
  }
  ol {
    display: grid;
    gap: 8px;
  }
  li {
    padding-left: 12px;
    border-left: 2px solid var(--line-strong);
  }
</style>
