<script lang="ts">
  import { useWorkspace } from '../company/workspace.ts';
  import Loaded from '../ui/Loaded.svelte';
  import { liveBasket } from './live.ts';
  import Outcome from './Outcome.svelte';

  let { basketId }: { basketId: string } = $props();

  const workspace = useWorkspace();
  const query = liveBasket(() => basketId);
</script>

<Loaded {query}>
  {#snippet children(basket)}<Outcome {basket} isApproved />{/snippet}
</Loaded>
<a class="link" href={workspace.href('baskets', basketId)}>Its legs and orders</a>
