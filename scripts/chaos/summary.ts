import type { Books } from './books.ts';
import type { Run } from './run.ts';
import type { Stage } from './stage.ts';
import { Tally } from './tally.ts';

/** What happened in a run, one count a line. */
export function summarise({ venues, api, house }: Stage, run: Run, books: Books): string[] {
  const { orders, proposals, approvals, fills, theirs, adjustments } = books;
  const statuses = (rows: readonly { status: string }[]): Tally => Tally.of(rows.map(({ status }) => status));
  const absent = orders.flatMap(({ id, status, statusReason }) => {
    if (status !== 'rejected') return [];
    if (statusReason?.startsWith('Kalshi never received')) return ["by Kalshi's records"];
    return run.person.declaredAbsent.has(id) ? ['by a person'] : [];
  });
  const counts: Record<string, Tally | number> = {
    Proposals: statuses(proposals),
    'Denied at once': run.trader.denials,
    Baskets: statuses(books.baskets),
    'Basket orders': Tally.of(
      orders.flatMap(({ basketId, side, voided }) =>
        basketId ? `${side}${voided > 0 ? ' voided' : ''}` : [],
      ),
    ),
    Approvals: statuses(approvals),
    Orders: statuses(orders),
    'Order types': Tally.of(orders.map(({ type }) => type)),
    'Order sides': Tally.of(orders.map(({ side, outcome }) => `${side} ${outcome.toUpperCase()}`)),
    'Orders at venues': Tally.of(theirs.flatMap((records) => records.orders.map(() => records.venue))),
    'Found absent': Tally.of(absent),
    Fills: statuses(fills),
    'Markets settled': house.settled,
    Kills: run.kills,
    Outages: run.outages,
    'API calls repeated': api.repeats,
    ...Object.fromEntries(venues.map(({ name, proxy }) => [`Faults, ${name}`, proxy.failures])),
    Reconciliation: Tally.of(adjustments),
  };
  return Object.entries(counts).map(([name, count]) => `${`${name}:`.padEnd(20)}${count.toString()}`);
}
