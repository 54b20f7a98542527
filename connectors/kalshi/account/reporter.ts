import { messageOf, Refusal } from '#base/errors.ts';
import type { VenueListener } from '../../venue/connection.ts';
import type { OrderDoubt } from '../../venue/trading.ts';
import type { NamedFill, NamedRecord } from './records.ts';

const ORDERS_REMEMBERED_MAX = 20_000;

function remember<T>(map: Map<string, T>, key: string, value: T): void {
  map.set(key, value);
  if (map.size > ORDERS_REMEMBERED_MAX) map.delete(map.keys().next().value!);
}

/** Reports to the desk, and remembers which of Kalshi's ids go with ours, since a fill from REST has only Kalshi's. */
export class Reporter {
  readonly #listener: VenueListener;
  /** Holds undefined for an order that is known not to be ours. */
  readonly #ourIds = new Map<string, string | undefined>();
  readonly #venueIds = new Map<string, string>();

  constructor(listener: VenueListener) {
    this.#listener = listener;
  }

  knows(venueOrderId: string): boolean {
    return this.#ourIds.has(venueOrderId);
  }

  venueIdOf(orderId: string): string | undefined {
    return this.#venueIds.get(orderId);
  }

  /** Gives our id for the order, if it has one. */
  learn({ orderId, venueOrderId }: NamedRecord | NamedFill): string | undefined {
    const ourId = orderId ?? this.#ourIds.get(venueOrderId);
    remember(this.#ourIds, venueOrderId, ourId);
    if (ourId) remember(this.#venueIds, ourId, venueOrderId);
    return ourId;
  }

  order(record: NamedRecord): void {
    this.#listener.onReport({ ...record, orderId: this.learn(record) });
  }

  fill(fill: NamedFill): void {
    const orderId = fill.orderId ? this.learn(fill) : this.#ourIds.get(fill.venueOrderId);
    this.#listener.onReport({ kind: 'fill', fill: { ...fill, orderId } });
  }

  doubt(kind: OrderDoubt['kind'], orderId: string, reason: string): void {
    this.#listener.onReport({ kind, orderId, reason });
  }
}

/** Reads the rows that it can. Once they have been used, its caller throws `failure`, if there is one. */
export function readEach<T>(
  what: string,
  rows: readonly unknown[],
  read: (row: unknown) => T,
): { readonly items: T[]; readonly failure: Refusal | undefined } {
  let failure: Refusal | undefined;
  const items = rows.flatMap((row) => {
    try {
      return [read(row)];
    } catch (error) {
      failure ??= new Refusal('unavailable', `One of Kalshi's ${what} cannot be read: ${messageOf(error)}`);
      return [];
    }
  });
  return { items, failure };
}
