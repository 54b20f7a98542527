<script lang="ts">
  import { dataOf, sessionApi } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import Notice from '../ui/Notice.svelte';
  import Panel from '../ui/Panel.svelte';
  import NewPassword from './NewPassword.svelte';

  const workspace = useWorkspace();
  let current = $state('');
  let password = $state('');
  let isSaved = $state(false);

  async function save(): Promise<void> {
    isSaved = false;
    await dataOf(sessionApi.PUT('/api/auth/password', { body: { current, password } }));
    [current, password, isSaved] = ['', '', true];
    workspace.meQuery.refresh();
  }
</script>

<Panel title="Password">
  <Form action={workspace.me.hasPassword ? 'Change password' : 'Set password'} submit={save}>
    <p class="note">
      With it you sign in as {workspace.me.email} on any device. Your other browsers are signed out.
    </p>
    <input type="email" value={workspace.me.email} autocomplete="username" hidden />
    {#if workspace.me.hasPassword}
      <Field label="Current password">
        <input
          type="password"
          bind:value={current}
          required
          maxlength="200"
          autocomplete="current-password"
        />
      </Field>
    {/if}
    <NewPassword bind:password />
    {#if isSaved}<Notice tone="good">Your password is set.</Notice>{/if}
  </Form>
</Panel>
