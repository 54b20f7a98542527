<script lang="ts">
  import { page } from '$app/state';
  import Doorway from '#lib/ui/Doorway.svelte';
</script>

<Doorway title={page.status === 404 ? 'There is no such page' : 'This page could not be shown'}>
  {#if page.status !== 404}<p class="muted">
      The connection may be lost, or Vigil may have been upgraded.
    </p>{/if}
  <a class="link" href="/" data-sveltekit-reload>Go to the desk</a>
</Doorway>
