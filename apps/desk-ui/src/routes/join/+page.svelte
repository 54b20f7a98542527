<script lang="ts">
  import { goto } from '$app/navigation';
  import { dataOf, sessionApi } from '#lib/api/client.ts';
  import { levels } from '#lib/company/access.ts';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import NewPassword from '#lib/people/NewPassword.svelte';
  import Doorway from '#lib/ui/Doorway.svelte';
  import Field from '#lib/ui/Field.svelte';
  import Form from '#lib/ui/Form.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';

  const token = location.hash.slice(1);
  const offer = new LiveQuery([], () => dataOf(sessionApi.POST('/api/auth/invitation', { body: { token } })));
  let name = $state('');
  let password = $state('');

  async function join(): Promise<void> {
    const body = { token, name: name || undefined, password };
    const { companyId } = await dataOf(sessionApi.POST('/api/auth/join', { body }));
    await goto(`/c/${companyId}`, { replace: true });
  }
</script>

<Doorway title={offer.value ? `Join ${offer.value.company}` : 'An invitation'}>
  <Loaded query={offer}>
    {#snippet children({ email, level, needs })}
      <Form action="Join" submit={join}>
        <p>
          You are invited with <strong>{level}</strong> access. <span class="muted">{levels[level]}</span>
        </p>
        <Field label="Email"><input type="email" value={email} readonly autocomplete="username" /></Field>
        {#if needs === 'account'}
          <Field label="Your name" hint="It is recorded beside each decision that you make.">
            <input bind:value={name} required maxlength="200" autocomplete="name" />
          </Field>
          <NewPassword bind:password />
        {:else if needs === 'password'}
          <Field
            label="Password"
            hint="This address has an account. With no password, sign in and open this link again."
          >
            <input
              type="password"
              bind:value={password}
              required
              maxlength="200"
              autocomplete="current-password"
            />
          </Field>
        {/if}
      </Form>
    {/snippet}
  </Loaded>
</Doorway>
