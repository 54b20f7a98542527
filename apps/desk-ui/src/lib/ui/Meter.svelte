<script lang="ts">
  import type { Amount } from '../format/numbers.ts';
  import type { Tone } from './tone.ts';

  const WARN_AT_SHARE = 0.8;

  interface Props {
    label: string;
    /** The figures in words, which is all that a screen reader needs. */
    reading: string;
    used: Amount;
    limit: Amount;
    /** The part of `used` that was there already. The rest is drawn paler. */
    before?: Amount;
    /** By default it warns as the limit nears. */
    tone?: Tone;
    /** Marks the share at which it warns. */
    marked?: boolean;
  }
  let { label, reading, used, limit, before = used, tone, marked = false }: Props = $props();

  function shareOf(amount: Amount): number {
    if (Number(amount) <= 0) return 0;
    return Number(limit) > 0 ? Math.min(1, Number(amount) / Number(limit)) : 1;
  }

  const share = $derived(shareOf(used));
</script>

<div>
  <div class="spread"><span>{label}</span><span class="figure note">{reading}</span></div>
  <div class="track" data-tone={tone ?? (share >= 1 ? 'bad' : share >= WARN_AT_SHARE ? 'warn' : 'accent')}>
    <i class="added" style:width="{share * 100}%"></i>
    <i style:width="{Math.min(share, shareOf(before)) * 100}%"></i>
    {#if marked}<i class="mark" style:left="{WARN_AT_SHARE * 100}%"></i>{/if}
  </div>
</div>

<style>
  .track {
    position: relative;
    height: 5px;
    margin-top: 4px;
    overflow: hidden;
    border-radius: 3px;
    background: var(--line);
  }
  i {
    position: absolute;
    inset-block: 0;
    background: var(--tone);
    transition: width 0.3s;
  }
  .mark {
    width: 2px;
    background: var(--muted);
    box-shadow: 0 0 0 1px var(--surface);
  }
  .figure {
    flex: none;
  }
  .added {
    opacity: 0.5;
  }
</style>
