import { ONE } from '#base/money/index.ts';
import { Unreadable } from '../frames/fields.ts';
import type { TermsEvent } from '../frames/mapper.ts';
import type { TokenPair } from '../polymarket/tokens.ts';
import type { Result } from './tables/market-facts.ts';

/** What a row of a `markets.csv` says of a market, or a table of prices says in hindsight. */
export interface CatalogEntry {
  readonly marketId: string;
  readonly terms: TermsEvent['terms'];
  readonly result?: Result;
  /** When the market was over and its result known. */
  readonly endsAtMs?: number;
  readonly tokens?: TokenPair;
  readonly useYesPrice?: boolean;
  /** The absolute path of a tape that holds the market. */
  readonly file?: string;
}

/** Two markets that a file gives as the same question. No person has confirmed it. */
export interface StatedPair {
  readonly kalshi: string;
  readonly polymarket: string;
  /** One's YES is the other's NO. */
  readonly inverted: boolean;
}

/** What is known of the markets apart from their events. */
export class Catalog {
  readonly #byMarket = new Map<string, CatalogEntry>();
  readonly #byFile = new Map<string, CatalogEntry[]>();
  readonly #pairs = new Map<string, StatedPair>();

  get(marketId: string): CatalogEntry | undefined {
    return this.#byMarket.get(marketId);
  }

  /** The rows that name this tape in their `file` column. */
  inFile(file: string): readonly CatalogEntry[] {
    return this.#byFile.get(file) ?? [];
  }

  pairs(): StatedPair[] {
    return [...this.#pairs.values()];
  }

  add(entry: CatalogEntry): void {
    const earlier = this.#byMarket.get(entry.marketId);
    if (earlier && disagree(earlier, entry)) {
      throw new Unreadable(`${entry.marketId} already has another result or YES token`);
    }
    const terms = { ...earlier?.terms, ...stated(entry.terms) };
    const endsAtMs = Math.max(earlier?.endsAtMs ?? 0, entry.endsAtMs ?? 0) || undefined;
    this.#byMarket.set(entry.marketId, {
      ...earlier,
      ...stated(entry),
      marketId: entry.marketId,
      terms,
      endsAtMs,
    });
    if (entry.file === undefined) return;
    if (!this.#byFile.get(entry.file)?.push(entry)) this.#byFile.set(entry.file, [entry]);
  }

  /** The first word on a pair's direction stands, and a list of pairs is read before any prices. */
  addPair(pair: StatedPair): void {
    const key = `${pair.kalshi} ${pair.polymarket}`;
    if (!this.#pairs.has(key)) this.#pairs.set(key, pair);
  }

  /** Every entry, with the results that `borrowedResults` adds. */
  endings(): Map<string, CatalogEntry> {
    return new Map([...this.#byMarket, ...this.borrowedResults()]);
  }

  /** Left open, one leg of a hedge would show a profit or loss that the other had cancelled. */
  borrowedResults(): Map<string, CatalogEntry> {
    const borrowed = new Map<string, CatalogEntry>();
    for (const { kalshi, polymarket, inverted } of this.#pairs.values()) {
      for (const [marketId, twinId] of [
        [kalshi, polymarket],
        [polymarket, kalshi],
      ] as const) {
        const [own, twin] = [this.get(marketId), this.get(twinId)];
        if (own?.result || !twin?.result) continue;
        const payout = inverted ? ONE - twin.result.payout : twin.result.payout;
        const source = twin.result.source === 'model-labelled' ? twin.result.source : 'inferred';
        const endsAtMs = twin.endsAtMs && Math.max(twin.endsAtMs, own?.endsAtMs ?? 0);
        borrowed.set(marketId, { marketId, terms: {}, result: { payout, source }, endsAtMs });
      }
    }
    return borrowed;
  }
}

/** Without its undefined properties, so that spreading it overwrites nothing with them. */
export function stated<Value extends object>(value: Value): Partial<Value> {
  const copy = { ...value };
  for (const key in copy) if (copy[key] === undefined) delete copy[key];
  return copy;
}

function disagree(a: CatalogEntry, b: CatalogEntry): boolean {
  const differ = (x: unknown, y: unknown): boolean => x !== undefined && y !== undefined && x !== y;
  return differ(a.result?.payout, b.result?.payout) || differ(a.tokens?.yes, b.tokens?.yes);
}
