<script lang="ts">
  import type { Agent } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Notice from '../ui/Notice.svelte';

  let { runtime }: { runtime: Agent['runtime'] } = $props();

  const workspace = useWorkspace();
</script>

{#if runtime.kind !== 'builtin' && runtime.kind !== 'model'}
  <Notice tone="warn">
    <div class="stack tight">
      {#if runtime.kind === 'http'}
        <p>Its briefing and its run's token are sent to this address.</p>
        <pre>{runtime.url}</pre>
      {:else}
        <p>
          It runs this program on Vigil's machine{#if runtime.network}, <strong>
              with the network
            </strong>{/if}.
        </p>
        <!-- As JSON, so that no argument can hide where it ends. -->
        <pre>{JSON.stringify([
            runtime.command ?? runtime.kind,
            ...('args' in runtime ? (runtime.args ?? []) : []),
          ])}</pre>
      {/if}
      {#if !workspace.me.operator}<p>Only the instance's operator can approve that.</p>{/if}
    </div>
  </Notice>
{/if}
