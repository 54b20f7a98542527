<script lang="ts">
  import { byId, dataOf, instanceApi } from '../api/client.ts';
  import Dialog from '../ui/Dialog.svelte';
  import Form from '../ui/Form.svelte';
  import { linkTo } from './links.ts';
  import ShownOnce from './ShownOnce.svelte';

  let {
    person,
    isMe,
    onclose,
  }: { person: { id: string; name: string }; isMe: boolean; onclose: () => void } = $props();

  let resetPassword = $state(false);
  let link = $state<string>();

  async function make(): Promise<void> {
    const options = { ...byId(person.id), body: { resetPassword } };
    link = await linkTo((await dataOf(instanceApi.POST('/api/v1/people/{id}/sign-in-links', options))).path);
  }
</script>

{#if link}
  <ShownOnce
    title="A sign-in link for {person.name}"
    label="Link"
    secret={link}
    hint="It works once, within a day. Whoever opens it is signed in as this person."
    {onclose}
  />
{:else}
  <Dialog title="Sign {person.name} in" {onclose}>
    <Form action="Make link" submit={make} oncancel={onclose}>
      <p>The link signs them in without a password. That is recorded in the instance's audit trail.</p>
      {#if !isMe}<label class="row">
          <input type="checkbox" bind:checked={resetPassword} /> Also erase their password, and sign them out
        </label>{/if}
    </Form>
  </Dialog>
{/if}
