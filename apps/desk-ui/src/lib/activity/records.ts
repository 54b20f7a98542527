import { byId, dataOf } from '../api/client.ts';
import type { Forecast, Proposal, Signal } from '../api/types.ts';
import { useWorkspace } from '../company/workspace.ts';
import { LiveQuery } from '../live/query.svelte.ts';
import type { Records } from './story.ts';

/** No more lines are shown than are read of each kind, so the story has no holes. */
export const BEATS_MAX = 30;

const latest = (limit: number): { params: { query: { limit: number } } } => ({
  params: { query: { limit } },
});

/** Leaves out routine repricing: a forecast counts if it is the first to answer a signal, or led to an order. */
function telling(forecasts: Forecast[], signals: Signal[], proposals: Proposal[]): Forecast[] {
  const oldestFirst = forecasts.toSorted((a, b) => a.id.localeCompare(b.id));
  const counted = new Set([
    ...signals.map(({ id }) => oldestFirst.find(({ signalId }) => signalId === id)?.id),
    ...proposals.map(({ forecastId }) => forecastId),
  ]);
  return oldestFirst.filter(({ id }) => counted.delete(id));
}

export function liveRecords(): LiveQuery<Records> {
  const { api } = useWorkspace();
  return new LiveQuery<Records>(
    ['signal', 'forecast', 'proposal', 'order', 'fill', 'settlement'],
    async (previous) => {
      const [signals, forecasts, proposals, approvals, orders, fills, settlements] = await Promise.all([
        dataOf(api.GET('/signals', latest(BEATS_MAX))),
        dataOf(api.GET('/forecasts', latest(100))),
        dataOf(api.GET('/proposals', latest(BEATS_MAX))),
        dataOf(api.GET('/approvals', latest(BEATS_MAX))),
        dataOf(api.GET('/orders', latest(BEATS_MAX))),
        dataOf(api.GET('/fills', latest(BEATS_MAX * 5))),
        dataOf(api.GET('/settlements', latest(BEATS_MAX))),
      ]);
      const known = [...(previous?.forecasts ?? []), ...forecasts.items];
      const missing = proposals.items
        .flatMap(({ forecastId }) => forecastId ?? [])
        .filter((id) => !known.some((forecast) => forecast.id === id));
      const older = await Promise.all(missing.map((id) => dataOf(api.GET('/forecasts/{id}', byId(id)))));
      return {
        signals: signals.items,
        forecasts: telling([...known, ...older], signals.items, proposals.items),
        proposals: proposals.items,
        approvals: approvals.items,
        orders: orders.items,
        fills: fills.items,
        settlements: settlements.items,
      };
    },
    { restMs: 700 },
  );
}
