import type { Catalogued, VenueMarkets } from '../venue/connection.ts';
import type { LiveTape } from './live-tape.ts';

/** Keeps one venue following the selected markets, and sees every market that it has followed to its result. */
export class Follower {
  readonly #markets: VenueMarkets;
  readonly #tape: LiveTape;
  readonly #unsettledIds = new Set<string>();
  #followed: readonly Catalogued[] = [];

  constructor(markets: VenueMarkets, tape: LiveTape) {
    this.#markets = markets;
    this.#tape = tape;
  }

  async select(selected: readonly Catalogued[]): Promise<void> {
    const chosen = new Map(selected.map((entry) => [entry.market.id, entry]));
    for (const id of this.#unsettledIds) if (this.#tape.isSettled(id)) this.#unsettledIds.delete(id);
    const leftIds = [...this.#unsettledIds].filter((id) => !chosen.has(id));
    for (const entry of leftIds.length > 0 ? await this.#markets.lookUp(leftIds) : []) {
      const { market, status, result } = entry;
      if (result) {
        const { payout } = result;
        this.#tape.take({
          kind: 'settled',
          atMs: Date.now(),
          marketId: market.id,
          payout,
          source: 'official',
        });
      } else if (status !== 'open') chosen.set(market.id, entry);
    }

    this.#followed = [...chosen.values()];
    this.#markets.follow(this.#followed);
    for (const id of chosen.keys()) this.#unsettledIds.add(id);
    for (const id of leftIds) if (!chosen.has(id)) this.#tape.loseBook(id, 'it has left the selection');
  }

  /** Has the venue send every book anew. */
  restart(): void {
    this.#markets.follow([]);
    this.#markets.follow(this.#followed);
  }
}
