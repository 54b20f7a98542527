<script lang="ts">
  import { failureOf } from '../api/failure.ts';
  import { timeOfDay } from '../format/time.ts';
  import Notice from '../ui/Notice.svelte';
  import type { Tone } from '../ui/tone.ts';
  import type { Finding } from './finding.ts';

  // It reads a whole history, so it runs once and when asked, not with every change.
  let { check }: { check: () => Promise<Finding> } = $props();

  let shown = $state.raw<{ tone: Tone; headline: string; detail: string; checkedAtMs?: number }>();

  async function verify(): Promise<void> {
    shown = undefined;
    try {
      const finding = await check();
      shown = { ...finding, tone: finding.isSound ? 'good' : 'bad', checkedAtMs: Date.now() };
    } catch (error) {
      shown = { tone: 'warn', headline: 'The check could not be run.', detail: failureOf(error).message };
    }
  }

  void verify();
</script>

<Notice tone={shown?.tone}>
  <div class="spread">
    <p>
      <strong>{shown?.headline ?? 'Checking…'}</strong>
      {shown?.detail}
      {#if shown?.checkedAtMs}<span class="muted">Checked at {timeOfDay(shown.checkedAtMs)} UTC.</span>{/if}
    </p>
    <button onclick={() => shown && verify()}>Check again</button>
  </div>
</Notice>

<style>
  .spread {
    align-items: start;
  }
  button {
    --control: 28px;
    margin-block: -4px;
  }
</style>
