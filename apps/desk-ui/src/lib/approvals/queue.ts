import { byId, dataOf } from '../api/client.ts';
import { PAGE_SIZE_MAX, type Approval } from '../api/types.ts';
import { useWorkspace } from '../company/workspace.ts';
import { LiveQuery } from '../live/query.svelte.ts';

/** The waiting requests, first to expire first, and the last few that ended while this page showed them. */
export function liveQueue(decidedMax: number): LiveQuery<Approval[]> {
  const { api } = useWorkspace();
  return new LiveQuery<Approval[]>(['approval'], async (shown = []) => {
    const query = { status: 'pending', limit: PAGE_SIZE_MAX } as const;
    const { items: waiting } = await dataOf(api.GET('/approvals', { params: { query } }));
    const gone = shown.filter(({ id }) => !waiting.some((each) => each.id === id));
    const decided = await Promise.all(
      gone.map(async (each) => (each.decidedAt ? each : dataOf(api.GET('/approvals/{id}', byId(each.id))))),
    );
    const latest = decided.toSorted((a, b) => (a.decidedAt ?? '').localeCompare(b.decidedAt ?? ''));
    return [...latest.slice(-decidedMax), ...waiting].toSorted((a, b) =>
      a.expiresAt.localeCompare(b.expiresAt),
    );
  });
}
