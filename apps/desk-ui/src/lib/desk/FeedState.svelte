<script lang="ts">
  import { isDatabaseDown } from '../api/database.svelte.ts';
  import type { Desk } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import type { Tone } from '../ui/tone.ts';

  let { desk }: { desk: Desk } = $props();

  const { connection } = useWorkspace();
  const feeds: Record<Desk['feed'], [Tone, string]> = {
    starting: ['neutral', 'Feed starting'],
    running: ['good', 'Feed running'],
    slowed: ['warn', 'Real time while a request waits'],
    ended: ['neutral', 'Replay ended'],
    failed: ['bad', 'Feed failed'],
  };
  const [tone, words] = $derived.by((): [Tone, string] => {
    if (isDatabaseDown()) return ['bad', 'Database down'];
    if (connection.lostAt) return ['neutral', 'Feed state unknown'];
    if (!desk.running) return ['bad', 'Engine not running'];
    // Each venue has a feed of its own, and the bar names those that are in trouble.
    return desk.source === 'venues' && desk.feed === 'running'
      ? ['good', 'Engine running']
      : feeds[desk.feed];
  });
</script>

<span data-tone={tone}>{words}</span>

<style>
  span {
    color: var(--muted);
    font-size: var(--small);
  }
  span::before {
    display: inline-block;
    width: 7px;
    height: 7px;
    margin-right: 6px;
    border-radius: 50%;
    background: var(--tone);
    content: '';
  }
</style>
