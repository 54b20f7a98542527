<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import { Intent } from '../api/intent.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import When from '../ui/When.svelte';

  let { ticketId }: { ticketId: string } = $props();

  const workspace = useWorkspace();
  const intent = new Intent();
  const comments = new LivePages(['ticket'], (query) =>
    dataOf(workspace.api.GET('/tickets/{id}/comments', { params: { path: { id: ticketId }, query } })),
  );
  let draft = $state('');

  async function post(): Promise<void> {
    await intent.send({ body: draft }, (body) =>
      dataOf(workspace.api.POST('/tickets/{id}/comments', { ...byId(ticketId), body })),
    );
    draft = '';
  }
</script>

<Panel title="Comments" flush>
  <Paged pages={comments} empty="No comments yet.">
    {#snippet children(items)}
      <ol class="divided">
        {#each items.toReversed() as { id, author, createdAt, body } (id)}
          <li>
            <p><strong>{author.name}</strong> <span class="note"><When at={createdAt} relative /></span></p>
            <p class="written">{body}</p>
          </li>
        {/each}
      </ol>
    {/snippet}
  </Paged>
  {#if workspace.can('work')}
    <div class="reply">
      <Form action="Comment" submit={post}>
        <Field label="Add a comment"><textarea bind:value={draft} required rows="3"></textarea></Field>
      </Form>
    </div>
  {/if}
</Panel>

<style>
  .reply {
    padding: 12px 16px;
    border-top: 1px solid var(--line);
  }
</style>
