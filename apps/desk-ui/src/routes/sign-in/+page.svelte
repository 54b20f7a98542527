<script lang="ts">
  import { page } from '$app/state';
  import Doorway from '#lib/ui/Doorway.svelte';
  import Notice from '#lib/ui/Notice.svelte';
</script>

<Doorway title="Sign in">
  {#if page.url.searchParams.has('error')}
    <Notice tone="bad">That link has been used or has expired. Each link works once, within a day.</Notice>
  {/if}
  <p>Vigil signs you in with a link. To get one, run this where Vigil is running, and open what it prints:</p>
  <pre>vigil sign-in</pre>
  <p class="muted">In a checkout:</p>
  <pre>node bin/vigil.js sign-in</pre>
  <p class="muted">If someone else runs this Vigil, ask them for a link from its Settings page.</p>
  <a class="link" href="/">Already signed in? Go to the desk</a>
</Doorway>
