<script lang="ts">
  import type { Snippet } from 'svelte';
  import { Attempt } from './attempt.svelte.ts';
  import Notice from './Notice.svelte';

  interface Props {
    /** The words on its button. */
    action: string;
    look?: 'primary' | 'destroy';
    /** A refusal that it throws is shown, and what was typed stays. */
    submit: () => Promise<unknown>;
    oncancel?: () => void;
    children: Snippet;
  }
  let { action, look = 'primary', submit, oncancel, children }: Props = $props();

  const attempt = new Attempt();

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    void attempt.run(submit);
  }
</script>

<form class="stack" {onsubmit}>
  {@render children()}
  {#if attempt.problem}<Notice tone="bad">{attempt.problem}</Notice>{/if}
  <div class="row">
    {#if oncancel}<button type="button" onclick={oncancel}>Cancel</button>{/if}
    <button class={look} disabled={attempt.isBusy}>{action}</button>
  </div>
</form>

<style>
  form {
    --gap: 12px;
  }
  .row {
    justify-content: end;
  }
</style>
