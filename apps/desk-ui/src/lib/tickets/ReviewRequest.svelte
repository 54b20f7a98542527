<script lang="ts">
  import type { Approval } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';

  let { approval }: { approval: Approval } = $props();

  const workspace = useWorkspace();
  const terms = $derived(
    approval.terms as { body: string; comment: { by: string; body: string } | null; verified: boolean },
  );
</script>

{#if terms.body}
  <div>
    <h3 class="note">What was asked</h3>
    <p class="written">{terms.body}</p>
  </div>
{/if}
{#if terms.comment}
  <div>
    <h3 class="note">What {terms.comment.by} says</h3>
    <p class="written">{terms.comment.body}</p>
  </div>
{/if}
<p class="note">
  {#if terms.verified}Its verifier passed.{/if}
  Approving closes the ticket, and rejecting sends it back with your reason.
  <a class="link" href={workspace.href('tickets', approval.subjectId)}>See the ticket and its work</a>
</p>
