<script lang="ts">
  import { signedDollars, type Amount } from '../format/numbers.ts';

  let { amount }: { amount: Amount } = $props();

  const text = $derived(signedDollars(amount));
</script>

<span class={['figure', { gain: text.startsWith('+'), loss: text.startsWith('−') }]}>{text}</span>

<style>
  .gain {
    color: var(--good);
  }
  .loss {
    color: var(--bad);
  }
</style>
