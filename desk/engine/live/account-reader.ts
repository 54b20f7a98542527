import { messageOf } from '#base/errors.ts';
import type { Log } from '#base/log.ts';
import { repeat, type Repeating } from '#base/repeat.ts';
import type { Catalogued, Holdings, VenueAccount, VenueMarkets } from '#connectors/venue/connection.ts';

const READ_EVERY_MS = 15_000;
/** While something is unsettled. Kalshi allows one read of the balance a second. */
const READ_SOON_MS = 1_500;

/** What a venue said of the account. Every report up to `atMs` came before it. */
export interface Statement extends Holdings {
  readonly atMs: number;
  /** The venue's word on the markets in which one side has a position and the other has none. */
  readonly markets: readonly Catalogued[];
}

export interface ReaderHooks {
  backfillFromMs(): number;
  heldMarketIds(): Iterable<string>;
  onStatement(statement: Statement): void;
}

/** Reads an account's orders, fills, positions and cash: at the start, after each reconnection and on a timer. */
export class AccountReader {
  /** Why the last read failed. */
  failure: string | undefined;
  readonly #account: VenueAccount;
  readonly #markets: VenueMarkets;
  readonly #hooks: ReaderHooks;
  readonly #chore: Repeating;
  readonly #settled = new Map<string, Catalogued>();
  #soon: NodeJS.Timeout | undefined;

  constructor(account: VenueAccount, markets: VenueMarkets, hooks: ReaderHooks, log: Log) {
    this.#account = account;
    this.#markets = markets;
    this.#hooks = hooks;
    this.#chore = repeat(log, 'reconciling', READ_EVERY_MS, () => this.#read());
  }

  readNow(): void {
    this.#chore.hurry();
  }

  readSoon(): void {
    clearTimeout(this.#soon);
    this.#soon = setTimeout(this.#chore.hurry, READ_SOON_MS);
  }

  async stop(): Promise<void> {
    await this.#chore.stop();
    clearTimeout(this.#soon);
  }

  async #read(): Promise<void> {
    const atMs = Date.now();
    try {
      await this.#account.backfill(this.#hooks.backfillFromMs());
      const holdings = await this.#account.readHoldings();
      const theirs = new Set(holdings.positions.map(({ marketId }) => marketId));
      const oneSided = [...theirs.symmetricDifference(new Set(this.#hooks.heldMarketIds()))];
      // Often the market has just settled, and one side has heard first.
      const found = await this.#markets.lookUp(oneSided.filter((id) => !this.#settled.has(id)));
      const markets = [...found, ...oneSided.flatMap((id) => this.#settled.get(id) ?? [])];
      this.#settled.clear();
      for (const entry of markets) if (entry.result) this.#settled.set(entry.market.id, entry);
      this.failure = undefined;
      this.#hooks.onStatement({ ...holdings, atMs, markets });
    } catch (error) {
      this.failure = messageOf(error);
      this.readSoon();
    }
  }
}
