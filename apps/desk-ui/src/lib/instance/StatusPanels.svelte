<script lang="ts">
  import { dataOf, sessionApi } from '../api/client.ts';
  import type { components } from '../api/schema.d.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import Badge from '../ui/Badge.svelte';
  import Notice from '../ui/Notice.svelte';
  import Panel from '../ui/Panel.svelte';
  import Table from '../ui/Table.svelte';
  import When from '../ui/When.svelte';
  import { save } from '../workspaces/downloads.ts';

  let { status }: { status: components['schemas']['InstanceStatus'] } = $props();

  async function download(): Promise<void> {
    // This client has no time limit, and a large backup needs none.
    const bytes = await dataOf(sessionApi.POST('/api/v1/backup', { parseAs: 'blob' }));
    save({ name: `vigil-${new Date().toISOString().slice(0, 10)}.backup`, bytes });
  }
</script>

{#each status.problems as problem, index (index)}
  <Notice tone="bad">{problem}</Notice>
{:else}
  <Notice tone="good">All is well.</Notice>
{/each}

<Panel title="Processes" flush>
  <Table
    items={status.processes}
    keyOf={({ host, pid, startedAt }) => `${host} ${pid} ${startedAt}`}
    columns={['Process', 'State', 'Roles', 'Version', 'Started']}
  >
    {#snippet cells(process)}
      <td>
        {process.kind === 'server' ? 'Server' : 'Worker'} on {process.host}
        <span class="note">pid {process.pid}</span>
      </td>
      <td><Badge tone={process.alive ? 'good' : 'bad'}>{process.alive ? 'Up' : 'Lost'}</Badge></td>
      <td class="wide">{process.roles.join(', ') || 'none'}</td>
      <td>{process.version}</td>
      <td><When at={process.startedAt} relative /></td>
    {/snippet}
  </Table>
</Panel>

<Panel title="Queues, on {status.queueBackend === 'redis' ? 'Redis' : 'Postgres'}" flush>
  <Table
    items={status.queues}
    keyOf={({ name }) => name}
    columns={['Queue', '#Running', '#Waiting', '#Longest wait']}
  >
    {#snippet cells(queue)}
      <td>{queue.name}</td>
      <td>{queue.running}</td>
      <td>{queue.waiting}</td>
      <td>{queue.lagSeconds.toFixed(1)} s</td>
    {/snippet}
  </Table>
</Panel>

<Panel title="Backup">
  {#snippet aside()}
    <ActionButton act={download}>Download a backup</ActionButton>
  {/snippet}
  <p>
    The database holds {Math.round(status.databaseBytes / 1e6)} MB.
    {#if status.lastBackupAt}The last backup was <When at={status.lastBackupAt} relative />.{:else}No backup
      has been downloaded.{/if}
  </p>
  <p class="muted">
    A backup holds every company's records, and not the secret key, which a restore needs. Keep a copy of <code>
      VIGIL_SECRET_KEY
    </code>, or of <code>secret-key</code> in the data directory, off this machine and apart from the backups.
  </p>
</Panel>
