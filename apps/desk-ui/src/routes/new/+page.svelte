<script lang="ts">
  import NewCompany from '#lib/company/NewCompany.svelte';
  import Doorway from '#lib/ui/Doorway.svelte';
</script>

<Doorway title="New company">
  <NewCompany />
  <a class="link" href="/">Go to your newest company</a>
</Doorway>
