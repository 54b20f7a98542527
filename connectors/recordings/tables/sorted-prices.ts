import type { Level } from '#markets/book.ts';
import { limits } from '../limits.ts';
import type { LegPrices } from './leg-prices.ts';
import { TimeSorter } from './time-sorter.ts';

const WIDTH = 9;
/** In place of a market: the record holds one more level of the book in the record before it. */
const DEEPER = -1;
const NONE = -1;

/** One market in one row. Its market and terms are indexes, so that all of it is numbers. */
export interface Observation extends LegPrices {
  readonly atMs: number;
  readonly line: number;
  readonly market: number;
  readonly terms: number;
}

/** A table's observations, put in order of time. */
export class SortedPrices {
  readonly #sorter = new TimeSorter(WIDTH);
  count = 0;

  /** One that `comesLast` follows the others of its instant, wherever its row stands. */
  add({ atMs, line, market, terms, bids, asks, price = NONE }: Observation, comesLast: boolean): void {
    this.count++;
    const key = comesLast ? atMs + 0.5 : atMs;
    for (let depth = 0; depth < Math.max(1, bids.length, asks.length); depth++) {
      const [bid, ask] = [bids[depth] ?? NO_LEVEL, asks[depth] ?? NO_LEVEL];
      this.#sorter.add([
        key,
        line,
        depth === 0 ? market : DEEPER,
        terms,
        price,
        bid[0],
        bid[1],
        ask[0],
        ask[1],
      ]);
    }
  }

  *inOrder(): Generator<Observation, void> {
    let held: (Observation & { bids: Level[]; asks: Level[] }) | undefined;
    for (const record of this.#sorter.sorted()) {
      if (record[2] !== DEEPER) {
        if (held) yield held;
        const [atMs, price] = [Math.floor(record[0]!), record[4] === NONE ? undefined : record[4]];
        held = { atMs, line: record[1]!, market: record[2]!, terms: record[3]!, price, bids: [], asks: [] };
      }
      if (record[5] !== NONE) held!.bids.push([record[5]!, record[6]!]);
      if (record[7] !== NONE) held!.asks.push([record[7]!, record[8]!]);
    }
    if (held) yield held;
  }

  close(): void {
    this.#sorter.close();
  }
}

/** Sorts the observations of each instant. */
export function* tiesBroken(
  observations: Iterable<Observation>,
  compare: (a: Observation, b: Observation) => number,
): Generator<Observation, void> {
  let tied: Observation[] = [];
  for (const observation of observations) {
    if (observation.atMs !== tied[0]?.atMs || tied.length === limits.marketsPerFile) {
      yield* tied.sort(compare);
      tied = [];
    }
    tied.push(observation);
  }
  yield* tied.sort(compare);
}

const NO_LEVEL: Level = [NONE, 0];
