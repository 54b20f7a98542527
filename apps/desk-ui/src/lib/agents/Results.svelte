<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { counted } from '../format/words.ts';
  import { LiveQuery } from '../live/query.svelte.ts';

  let { agentId }: { agentId: string } = $props();

  const nouns = {
    'signals.raise': 'signal',
    'forecasts.post': 'forecast',
    'proposals.submit': 'proposal',
    'reports.publish': 'report',
    'reviews.create': 'review',
    'desk.setState': 'intervention',
  };
  const { api } = useWorkspace();
  const query = new LiveQuery(
    ['run', 'ticket'],
    () => dataOf(api.GET('/agents/{id}/results', byId(agentId))),
    { restMs: 10_000 },
  );

  const words = $derived.by(() => {
    if (!query.value) return query.failure ? 'Its results could not be read.' : '…';
    const { ticketsDone, ticketsOpen, actions } = query.value;
    const made = Object.entries(nouns).flatMap(([action, noun]) =>
      actions[action] ? counted(actions[action], noun) : [],
    );
    if (ticketsDone > 0) made.push(`${counted(ticketsDone, 'ticket')} done`);
    return `${made.join(', ') || 'No results'} this month${ticketsOpen > 0 ? ` · ${ticketsOpen} open` : ''}`;
  });
</script>

<p class="note">{words}</p>
