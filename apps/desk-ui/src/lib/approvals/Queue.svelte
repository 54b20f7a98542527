<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import { SvelteSet } from 'svelte/reactivity';
  import { useWorkspace } from '../company/workspace.ts';
  import Loaded from '../ui/Loaded.svelte';
  import ApprovalCard from './ApprovalCard.svelte';
  import Backlog from './Backlog.svelte';
  import { liveQueue } from './queue.ts';

  /** Each card follows its market's book, and dozens can wait on a desk that asks for every order. */
  const CARDS_MAX = 4;

  interface Props {
    /** Shows one request at a time, with its details folded away. */
    brief?: boolean;
    empty?: Snippet;
  }
  let { brief = false, empty }: Props = $props();

  const workspace = useWorkspace();
  const queue = liveQueue(untrack(() => (brief ? 1 : 3)));
  const dismissed = new SvelteSet<string>();
  const waiting = $derived(queue.value?.filter(({ status }) => status === 'pending') ?? []);
  const heldBack = $derived(waiting.slice(brief ? 1 : CARDS_MAX));
  const shown = $derived(queue.value?.filter((each) => !dismissed.has(each.id) && !heldBack.includes(each)));
</script>

{#if shown || !brief || queue.failure}
  <Loaded query={queue}>
    {#each shown ?? [] as approval, index (approval.id)}
      {const place = $derived(
        shown
          ?.slice(0, index)
          .map(({ id, status }) => id + status)
          .join(),
      )}
      <ApprovalCard {approval} {brief} {place} ondismiss={() => dismissed.add(approval.id)} />
    {/each}
    {#if waiting.length === 0}{@render empty?.()}{/if}
    {#if heldBack.length > 0 && !brief}
      <Backlog approvals={heldBack} />
    {:else if heldBack.length > 0}
      <a class="link" href={workspace.href('inbox')}>{heldBack.length} more waiting in the inbox</a>
    {/if}
  </Loaded>
{/if}
