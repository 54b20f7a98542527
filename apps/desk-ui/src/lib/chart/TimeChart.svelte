<script lang="ts">
  import { untrack } from 'svelte';
  import { MediaQuery } from 'svelte/reactivity';
  import uPlot from 'uplot';
  import { dayAndMinute } from '../format/time.ts';
  import { columnsOf, optionsFor, type Look, type Point } from './options.ts';

  import 'uplot/dist/uPlot.min.css';

  let { label, points, ...look }: Look & { label: string; points: readonly Point[] } = $props();

  const dark = new MediaQuery('prefers-color-scheme: dark');
  let pointedIndex = $state<number | null>();
  const pointed = $derived(points[pointedIndex ?? -1]);

  function draw(element: HTMLElement): () => void {
    void dark.current;
    const hooks = { setCursor: [({ cursor }: uPlot): void => void (pointedIndex = cursor.idx)] };
    const plot = untrack(
      () => new uPlot({ ...optionsFor(element, () => look), hooks }, columnsOf(points, look), element),
    );
    $effect(() => {
      void look.marks;
      plot.setData(columnsOf(points, look));
    });
    const sizes = new ResizeObserver(() =>
      plot.setSize({ width: element.clientWidth, height: element.clientHeight }),
    );
    sizes.observe(element);
    return () => {
      sizes.disconnect();
      plot.destroy();
    };
  }
</script>

<figure>
  <div role="img" aria-label="{label}, last at {look.format(points.at(-1)?.value ?? 0)}" {@attach draw}></div>
  {#if pointed}
    <figcaption class="card figure">
      <strong>{look.format(pointed.value)}</strong>
      <span class="note">{dayAndMinute(pointed.at)}</span>
    </figcaption>
  {/if}
</figure>

<style>
  figure {
    position: relative;
  }
  div {
    height: 220px;
    overflow: hidden;
  }
  figcaption {
    position: absolute;
    top: -6px;
    right: 0;
    padding: 2px 8px;
    pointer-events: none;
  }
</style>
