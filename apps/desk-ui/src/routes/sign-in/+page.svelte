<script lang="ts">
  import { goto } from '$app/navigation';
  import { page } from '$app/state';
  import { dataOf, sessionApi } from '#lib/api/client.ts';
  import Doorway from '#lib/ui/Doorway.svelte';
  import Field from '#lib/ui/Field.svelte';
  import Form from '#lib/ui/Form.svelte';
  import Notice from '#lib/ui/Notice.svelte';

  const body = $state({ email: '', password: '' });

  async function signIn(): Promise<void> {
    await dataOf(sessionApi.POST('/api/auth/sign-in', { body }));
    const next = URL.parse(page.url.searchParams.get('next') ?? '/', location.origin);
    // Anyone can write the link, so it may lead only to one of the desk's own pages.
    const isOurs =
      next?.origin === location.origin && /^\/(c\/|authorize$|new$|instance$)/.test(next.pathname);
    await goto(isOurs ? next.pathname + next.search : '/', { replace: true });
  }
</script>

<Doorway title="Sign in">
  {#if page.url.searchParams.has('error')}
    <Notice tone="bad">That link has been used or has expired. Each link works once, within a day.</Notice>
  {/if}
  <Form action="Sign in" submit={signIn}>
    <Field label="Email">
      <input type="email" bind:value={body.email} required autocomplete="username" />
    </Field>
    <Field label="Password">
      <input
        type="password"
        bind:value={body.password}
        required
        maxlength="200"
        autocomplete="current-password"
      />
    </Field>
  </Form>
  <p class="muted">
    No password, or forgotten it? Ask the operator for a sign-in link. If that is you, run
    <code>vigil sign-in</code> where Vigil is running. In a checkout it is
    <code>node bin/vigil.js sign-in</code>.
  </p>
</Doorway>
