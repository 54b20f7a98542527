<script lang="ts">
  import { untrack } from 'svelte';
  import { byId, dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import { kindNames, topicNames, type Channel } from './channels.ts';

  interface Props {
    editing?: Channel | undefined;
    onsecret: (secret: string) => void;
    onclose: () => void;
  }
  let { editing, onsecret, onclose }: Props = $props();

  const addresses = {
    ntfy: {
      example: 'https://ntfy.sh/a-long-random-topic',
      hint: 'Whoever knows a public topic can read it, so make it long and random.',
    },
    slack: { example: 'https://hooks.slack.com/services/…', hint: 'The address of an incoming webhook.' },
    webhook: {
      example: 'https://example.com/vigil',
      hint: 'Each delivery is signed as Standard Webhooks lays down.',
    },
  };
  const { api, me } = useWorkspace();
  const channel = untrack(() => editing);
  const settings = $state({
    name: channel?.name ?? '',
    topics: [...(channel?.topics ?? (Object.keys(topicNames) as Channel['topics']))],
    digestHour: channel?.digestHour ?? 8,
  });
  const typed = $state({ url: '', token: '', chatId: '' });
  let kind = $state<Channel['kind']>('ntfy');
  let ownNetwork = $state(false);

  async function save(): Promise<void> {
    if (channel)
      return void (await dataOf(api.PATCH('/alert-channels/{id}', { ...byId(channel.id), body: settings })));
    const [url, token] = [typed.url.trim(), typed.token || undefined];
    const to =
      kind === 'telegram'
        ? { kind, botToken: typed.token, chatId: typed.chatId }
        : kind === 'ntfy'
          ? { kind, url, token }
          : { kind, url };
    const { secret } = await dataOf(api.POST('/alert-channels', { body: { ...settings, to, ownNetwork } }));
    if (secret) onsecret(secret);
  }
</script>

<FormDialog
  title={channel ? `Edit ${channel.name}` : 'Add a channel'}
  action={channel ? 'Save' : 'Add channel'}
  submit={save}
  {onclose}
>
  <Field label="Name">
    <input bind:value={settings.name} required maxlength="200" placeholder="My phone" />
  </Field>
  {#if !channel}
    <Field label="Send by">
      <select bind:value={kind}>
        {#each Object.entries(kindNames) as [value, name] (value)}<option {value}>{name}</option>{/each}
      </select>
    </Field>
    {#if kind === 'telegram'}
      <Field label="Bot token" hint="From BotFather. Write to your bot once, or it may not write to you.">
        <input type="password" bind:value={typed.token} required autocomplete="off" />
      </Field>
      <Field label="Chat id"><input bind:value={typed.chatId} required /></Field>
    {:else}
      <Field label="Address" hint={addresses[kind].hint}>
        <input type="url" bind:value={typed.url} required placeholder={addresses[kind].example} />
      </Field>
      {#if kind === 'ntfy'}
        <Field label="Access token, if the topic needs one">
          <input type="password" bind:value={typed.token} autocomplete="off" />
        </Field>
      {/if}
      {#if me.operator}<label class="row">
          <input type="checkbox" bind:checked={ownNetwork} /> It is on my own network
        </label>{/if}
    {/if}
  {/if}
  <div class="row" role="group" aria-label="Topics">
    {#each Object.entries(topicNames) as [value, name] (value)}
      <label class="row"><input type="checkbox" {value} bind:group={settings.topics} /> {name}</label>
    {/each}
  </div>
  {#if settings.topics.includes('digest')}
    <Field label="Hour of the digest, in UTC">
      <input type="number" bind:value={settings.digestHour} required min="0" max="23" />
    </Field>
  {/if}
</FormDialog>
