<script lang="ts">
  import { goto } from '$app/navigation';
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';

  let { taken, onclose }: { taken: readonly string[]; onclose: () => void } = $props();

  const builtIns = ['cross-venue', 'mean-reversion', 'research-blend', 'sportsbook', 'trend'];
  const workspace = useWorkspace();
  let builtIn = $state('');
  let files = $state<FileList>();

  async function readSource(file: File): Promise<string> {
    const bytes = new Uint8Array(await file.arrayBuffer());
    return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);
  }

  async function add(): Promise<void> {
    const body = builtIn ? { name: builtIn } : { source: await readSource(files![0]!) };
    const { name } = await dataOf(workspace.api.POST('/strategies', { body }));
    await goto(workspace.href('strategies', name));
  }
</script>

<FormDialog title="Add a strategy" action="Add in shadow" submit={add} {onclose}>
  <Field label="Strategy">
    <select bind:value={builtIn}>
      <option value="">A file of my own</option>
      {#each builtIns.filter((name) => !taken.includes(name)) as name (name)}<option>{name}</option>{/each}
    </select>
  </Field>
  {#if !builtIn}
    <Field label="File" hint="One TypeScript file. The command vigil strategy new writes one to start from.">
      <input type="file" accept=".ts,.mts,.js,.mjs" required bind:files />
    </Field>
  {/if}
  <p class="note">
    It forecasts without trading until a person gives it capital. A changed file under a name that the desk
    has replaces that strategy, and takes its capital back.
  </p>
</FormDialog>
