<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { quantity } from '../format/numbers.ts';
  import SavingSelect from '../ui/SavingSelect.svelte';

  const SPEEDS = [1, 10, 30, 60, 300, 1_000];

  let { speed }: { speed: number } = $props();

  const workspace = useWorkspace();
  const options = $derived(
    [...new Set([...SPEEDS, speed])]
      .toSorted((a, b) => a - b)
      .map((each) => [String(each), `${quantity(each)}×`] as const),
  );
</script>

<SavingSelect
  label="Replay speed"
  value={String(speed)}
  {options}
  disabled={!workspace.can('trade')}
  save={(chosen) => dataOf(workspace.api.PATCH('/desk', { body: { speed: Number(chosen) } }))}
/>
