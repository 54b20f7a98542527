<script lang="ts">
  import { runtimeKinds, type Runtime } from './runtimes.ts';

  let { runtime }: { runtime: Runtime } = $props();
</script>

<dt>Runtime</dt>
<dd>{runtimeKinds[runtime.kind].label}</dd>
{#if 'command' in runtime}
  <dt>Command</dt>
  <dd><code>{runtime.command}</code></dd>
{:else if 'url' in runtime}
  <dt>Address</dt>
  <dd><code>{runtime.url}</code></dd>
{/if}
{#if 'model' in runtime}
  <dt>Model</dt>
  <dd>{runtime.model} <span class="muted">at {runtime.provider}</span></dd>
{/if}
{#if 'network' in runtime && runtime.network}
  <dt>Network</dt>
  <dd>Allowed</dd>
{/if}
