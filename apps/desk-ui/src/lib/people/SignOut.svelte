<script lang="ts">
  import { goto } from '$app/navigation';
  import { dataOf, sessionApi } from '../api/client.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import Icon from '../ui/Icon.svelte';

  async function signOut(): Promise<void> {
    await dataOf(sessionApi.POST('/api/auth/sign-out'));
    await goto('/sign-in', { replace: true });
  }
</script>

<ActionButton look="quiet" act={signOut}><Icon name="leave" /> Sign out</ActionButton>
