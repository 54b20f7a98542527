import { messageOf } from '#base/errors.ts';
import type { Log } from '#base/log.ts';
import { repeat, type Repeating } from '#base/repeat.ts';
import { backoffMs } from '#connectors/venue/backoff.ts';
import type { Catalogued, MarketSelection, VenueMarkets } from '#connectors/venue/connection.ts';
import { CANDLE_MS, type Candle } from '#markets/candles.ts';

const REFRESH_EVERY_MS = 5 * 60_000;
const HISTORY_MINUTES = 120;
const MARKETS_PER_VENUE_MAX = 5_000;

export interface FollowerHooks {
  /** The markets in which the desk has a stake, which it follows whatever its selection says. */
  stakes(): Iterable<string>;
  onDropped(marketId: string): void;
  /** It was asked for, and the venue gives no terms that we can use. */
  onUnlistable(marketId: string): void;
  onHistory(marketId: string, candles: Candle[]): void;
}

/** Keeps a venue following the markets that the desk selects, those that it holds, and those awaiting a result. */
export class MarketFollower {
  /** Why discovery failed, and whatever it had to leave out. */
  warnings: readonly string[] = [];
  readonly #markets: VenueMarkets;
  readonly #selection: MarketSelection;
  readonly #hooks: FollowerHooks;
  readonly #chores: Repeating[];
  readonly #lacksHistory = new Set<string>();
  readonly #asked = new Set<string>();
  #followed = new Map<string, Catalogued>();
  #previousIds: readonly string[];
  #failures = 0;
  #retry: NodeJS.Timeout | undefined;

  constructor(
    markets: VenueMarkets,
    selection: MarketSelection,
    previousIds: readonly string[],
    hooks: FollowerHooks,
    log: Log,
  ) {
    this.#markets = markets;
    this.#selection = selection;
    this.#previousIds = previousIds;
    this.#hooks = hooks;
    this.#chores = [
      repeat(log, 'choosing markets', REFRESH_EVERY_MS, () => this.#refresh()),
      repeat(log, "reading markets' history", REFRESH_EVERY_MS, () => this.#readHistory()),
    ];
  }

  get count(): number {
    return this.#followed.size;
  }

  /** Follows a market that has turned up in the account, such as by a trade made by hand. */
  need(marketId: string): void {
    if (this.#followed.has(marketId) || this.#asked.has(marketId)) return;
    this.#asked.add(marketId);
    this.#chores[0]!.hurry();
  }

  async stop(): Promise<void> {
    this.#lacksHistory.clear();
    await Promise.all(this.#chores.map((chore) => chore.stop()));
    clearTimeout(this.#retry);
  }

  async #refresh(): Promise<void> {
    try {
      this.#follow(await this.#choose());
      this.#failures = 0;
    } catch (error) {
      this.warnings = [`The markets could not be listed: ${messageOf(error)}`];
      clearTimeout(this.#retry);
      this.#retry = setTimeout(() => this.#chores[0]!.hurry(), backoffMs(++this.#failures));
    }
  }

  async #choose(): Promise<Map<string, Catalogued>> {
    const { markets, warnings } = await this.#markets.discover(this.#selection);
    const chosen = new Map(markets.slice(0, MARKETS_PER_VENUE_MAX).map((entry) => [entry.market.id, entry]));
    const asked = [...this.#asked];
    const needed = new Set([...this.#hooks.stakes(), ...asked]);
    const others = [...new Set([...needed, ...this.#previousIds])].filter((id) => !chosen.has(id));
    for (const entry of await this.#markets.lookUp(others)) {
      // One that has closed is followed to its result, since forecasts are scored against it.
      if (needed.has(entry.market.id) || entry.status !== 'open') chosen.set(entry.market.id, entry);
    }
    for (const id of asked) if (!chosen.has(id)) this.#hooks.onUnlistable(id);
    const tooMany = markets.length > MARKETS_PER_VENUE_MAX;
    this.warnings = tooMany
      ? [...warnings, `Only the first ${MARKETS_PER_VENUE_MAX} markets are followed.`]
      : warnings;
    return chosen;
  }

  #follow(chosen: Map<string, Catalogued>): void {
    this.#markets.follow([...chosen.values()]);
    for (const id of this.#previousIds) if (!chosen.has(id)) this.#hooks.onDropped(id);
    for (const [id, { status }] of chosen) {
      this.#asked.delete(id);
      if (status === 'open' && !this.#followed.has(id)) this.#lacksHistory.add(id);
    }
    this.#followed = new Map([...chosen].filter(([, { result }]) => result === undefined));
    this.#previousIds = [...this.#followed.keys()];
    this.#chores[1]!.hurry();
  }

  /** With its recent past, a market can be priced at once rather than after an hour of watching. */
  async #readHistory(): Promise<void> {
    for (const id of this.#lacksHistory) {
      this.#lacksHistory.delete(id);
      const market = this.#followed.get(id)?.market;
      if (!market) continue;
      const span = { fromMs: Date.now() - HISTORY_MINUTES * CANDLE_MS, toMs: Date.now() };
      // A market without it merely starts cold.
      const past = await this.#markets.candles(market, span, 1).catch(() => []);
      this.#hooks.onHistory(
        id,
        past.map(({ endMs, open, high, low, close, volume }) => {
          const startMs = Math.ceil(endMs / CANDLE_MS - 1) * CANDLE_MS;
          return { startMs, open, high, low, close, volume };
        }),
      );
    }
  }
}
