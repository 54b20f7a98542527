<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { Intent } from '../api/intent.ts';
  import type { Agent } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { Attempt } from '../ui/attempt.svelte.ts';
  import Notice from '../ui/Notice.svelte';

  let { agent }: { agent: Agent } = $props();

  const workspace = useWorkspace();
  const intent = new Intent();
  const attempt = new Attempt();
  let draft = $state('');

  function send(event: Event): void {
    event.preventDefault();
    const sent = draft;
    if (sent.trim() === '' || attempt.isBusy) return;
    void attempt.run(async () => {
      await intent.send({ toId: agent.id, body: sent }, (body) =>
        dataOf(workspace.api.POST('/messages', { body })),
      );
      // What was typed while it was on its way stays.
      draft = draft.startsWith(sent) ? draft.slice(sent.length) : draft;
    });
  }

  function onkeydown(event: KeyboardEvent): void {
    // A phone has no Shift with which to ask for a new line.
    const hasKeyboard = matchMedia('(pointer: fine)').matches;
    if (event.key === 'Enter' && !event.shiftKey && !event.isComposing && hasKeyboard) send(event);
  }
</script>

<form class="stack tight" onsubmit={send}>
  {#if attempt.problem}<Notice tone="bad">{attempt.problem}</Notice>{/if}
  <div>
    <textarea aria-label="Message" placeholder="Write to {agent.name}" rows="2" bind:value={draft} {onkeydown}
    ></textarea>
    <button class="primary" disabled={attempt.isBusy}>Send</button>
  </div>
</form>

<style>
  form {
    padding: 12px 16px;
    border-top: 1px solid var(--line);
  }
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: end;
    gap: 8px;
  }
</style>
