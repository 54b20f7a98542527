import type { Market } from '#markets/market.ts';

/** The same question at two venues. */
export interface MarketPair {
  readonly kalshi: Pick<Market, 'id' | 'eventId'>;
  readonly polymarket: Pick<Market, 'id' | 'eventId'>;
  /** One's YES is the other's NO. */
  readonly inverted: boolean;
  /** It joins its two events, but no basket may be opened on it. */
  readonly suspended?: boolean | undefined;
}

/** Paired markets, and the events that they join into one for every limit. */
export class Pairs {
  #confirmed = new Map<string, MarketPair>();
  #joined = new Map<string, readonly string[]>();

  replace(pairs: readonly MarketPair[]): void {
    this.#confirmed = new Map();
    this.#joined = new Map();
    for (const pair of pairs) {
      const { kalshi, polymarket } = pair;
      if (!pair.suspended) this.#confirmed.set(`${kalshi.id} ${polymarket.id}`, pair);
      const events = [
        ...new Set([...this.eventsWith(kalshi.eventId), ...this.eventsWith(polymarket.eventId)]),
      ];
      for (const eventId of events) this.#joined.set(eventId, events);
    }
  }

  confirmed(oneId: string, otherId: string): MarketPair | undefined {
    return this.#confirmed.get(`${oneId} ${otherId}`) ?? this.#confirmed.get(`${otherId} ${oneId}`);
  }

  /** The event itself and those joined to it, in the same order whichever of them is asked about. */
  eventsWith(eventId: string): readonly string[] {
    return this.#joined.get(eventId) ?? [eventId];
  }

  /** Adds up a figure over an event and those joined to it. */
  sum(eventId: string, totals: { of(eventId: string): number }): number {
    const events = this.#joined.get(eventId);
    return events ? events.reduce((total, each) => total + totals.of(each), 0) : totals.of(eventId);
  }
}
