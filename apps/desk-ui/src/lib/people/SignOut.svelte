<script lang="ts">
  import { dataOf, instanceApi, showSignIn } from '../api/client.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import Icon from '../ui/Icon.svelte';

  async function signOut(): Promise<void> {
    // The plain fetch, since a change normally has every page read again, and now nothing may be read.
    await dataOf(instanceApi.POST('/api/auth/sign-out', { fetch: (request) => fetch(request) }));
    await showSignIn();
  }
</script>

<ActionButton look="quiet" act={signOut}><Icon name="leave" /> Sign out</ActionButton>
