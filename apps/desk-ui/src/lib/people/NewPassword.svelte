<script lang="ts">
  import Field from '../ui/Field.svelte';

  let { password = $bindable() }: { password: string } = $props();
</script>

<Field label="New password" hint="At least 12 characters.">
  <input
    type="password"
    bind:value={password}
    required
    minlength="12"
    maxlength="200"
    autocomplete="new-password"
  />
</Field>
