<script lang="ts">
  import { failureOf } from '../api/failure.ts';
  import Notice from '../ui/Notice.svelte';
  import type { Tone } from '../ui/tone.ts';
  import When from '../ui/When.svelte';
  import type { Finding } from './finding.ts';

  // It reads a whole history, so it runs once and when asked, not with every change.
  let { check }: { check: () => Promise<Finding> } = $props();

  let shown = $state.raw<{ tone: Tone; headline: string; detail: string; checkedAt?: string }>();

  async function verify(): Promise<void> {
    shown = undefined;
    try {
      const finding = await check();
      shown = { ...finding, tone: finding.isSound ? 'good' : 'bad', checkedAt: new Date().toISOString() };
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
      {#if shown?.checkedAt}<span class="muted">Checked <When at={shown.checkedAt} relative />.</span>{/if}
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
