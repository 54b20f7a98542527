<script lang="ts">
  import ChannelsPanel from '#lib/alerts/ChannelsPanel.svelte';
  import { dataOf, instanceApi } from '#lib/api/client.ts';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import Notice from '#lib/ui/Notice.svelte';
  import Panel from '#lib/ui/Panel.svelte';

  const machine = new LiveQuery([], () => dataOf(instanceApi.GET('/api/v1/machine')));
</script>

{#if machine.value?.publicUrl === null}
  <Notice tone="warn">
    An alert's link opens only on the machine that runs Vigil. For a phone, put the desk behind HTTPS and set
    <code>VIGIL_PUBLIC_URL</code>.
  </Notice>
{/if}
<div class="with-rail">
  <ChannelsPanel />
  <Panel title="On a phone">
    <div class="stack tight">
      <p>An alert links to its card. It cannot approve anything: that takes a signed-in person.</p>
      <p class="muted">
        To install the desk, open it in the phone's browser and choose <strong>Add to Home Screen</strong>.
        Set a password first, under Your account.
      </p>
    </div>
  </Panel>
</div>
