<script lang="ts">
  import Panel from '../ui/Panel.svelte';
  import CompanyRepository from './CompanyRepository.svelte';
  import Confinement from './Confinement.svelte';
</script>

<Panel title="Local programs" flush>
  <div class="divided"><Confinement /><CompanyRepository /></div>
</Panel>
