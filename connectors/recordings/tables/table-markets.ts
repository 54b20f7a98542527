import { Unreadable } from '../../frames/fields.ts';
import type { TermsEvent } from '../../frames/mapper.ts';
import { detached } from '../csv/row-readers.ts';
import type { Row } from '../csv/table.ts';
import { describeBytes, describeCount, limits } from '../limits.ts';
import { refuseSize } from '../problems.ts';
import type { MarketFacts, Result } from './market-facts.ts';

/** What keeping one set of terms costs beside its text. */
const TERMS_OVERHEAD_BYTES = 200;

interface Place {
  readonly atMs: number;
  readonly line: number;
}

/** All that is kept of a table's market while the rows themselves are on disk. */
export class TableMarket {
  readonly id: string;
  readonly index: number;
  /** What its id suggests, for want of anything stated. */
  guessedTerms: TermsEvent['terms'] = {};
  firstAtMs = Infinity;
  last: Place = { atMs: -Infinity, line: 0 };
  /** Its earliest row with a result. */
  stated: (Place & { readonly result: Result }) | undefined;
  endsAtMs: number | undefined;

  constructor(id: string, index: number) {
    this.id = id;
    this.index = index;
  }

  take(atMs: number, line: number, result: Result | undefined, endsAtMs: number | undefined): void {
    if (atMs < this.firstAtMs) this.firstAtMs = atMs;
    if (atMs > this.last.atMs) this.last = { atMs, line };
    if (endsAtMs !== undefined) this.endsAtMs = Math.max(endsAtMs, this.endsAtMs ?? 0);
    if (!result) return;
    if (this.stated && this.stated.result.payout !== result.payout) {
      throw new Unreadable(`${this.id} has another result on line ${this.stated.line}`);
    }
    if (!this.stated || atMs < this.stated.atMs) this.stated = { atMs, line, result };
  }

  /** Its result was written down when it came: after rows that have none. What follows has no say in this. */
  get resultCameLater(): boolean {
    return this.stated !== undefined && this.firstAtMs < this.stated.atMs;
  }
}

/** A table's markets and distinct terms, each with an index. */
export class TableMarkets {
  readonly all: TableMarket[] = [];
  readonly terms: TermsEvent['terms'][] = [{}];
  readonly #file: string;
  readonly #byId = new Map<string, TableMarket>();
  readonly #termsByKey = new Map([['', 0]]);
  #termsBytes = 0;

  constructor(file: string) {
    this.#file = file;
  }

  get(marketId: string): TableMarket | undefined {
    return this.#byId.get(marketId);
  }

  add(marketId: string): TableMarket {
    if (this.all.length === limits.marketsPerFile) {
      throw refuseSize(this.#file, `a file may hold at most ${describeCount(limits.marketsPerFile)} markets`);
    }
    const market = new TableMarket(marketId, this.all.length);
    this.all.push(market);
    this.#byId.set(marketId, market);
    return market;
  }

  termsIn(row: Row, facts: MarketFacts): number {
    const key = facts.termsKey(row);
    const known = this.#termsByKey.get(key);
    if (known !== undefined) return known;
    this.#termsBytes += key.length + TERMS_OVERHEAD_BYTES;
    if (this.#termsBytes > limits.termsBytes) {
      const problem = `its different titles, events and rules come to more than ${describeBytes(limits.termsBytes)}`;
      throw refuseSize(`${this.#file}, line ${row.line}`, problem);
    }
    this.#termsByKey.set(detached(key), this.terms.length);
    return this.terms.push(structuredClone(facts.terms(row))) - 1;
  }
}
