// Run as a process of its own, with an empty environment, since it loads a peer's code.
import assert from 'node:assert/strict';
import { globSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { KalshiFrameMapper } from '#connectors/kalshi/socket-frames.ts';
import { OrderBook } from '#markets/book.ts';
import { median, report } from './measures.ts';
import { kalshiTapes } from './peers.ts';

interface CcxtSide extends Array<[number, number]> {
  storeArray(level: [number, number]): void;
}

interface Frame {
  readonly type: string;
  readonly msg: Record<'side' | 'price_dollars' | 'delta_fp', string> &
    Partial<Record<`${'yes' | 'no'}_dollars_fp`, [string, string][]>>;
}

const ccxt = (await import(process.argv[2]!)) as { OrderBook: new () => Record<'bids' | 'asks', CcxtSide> };

/** The path of a live socket's frames. Gives how many levels are left. */
function throughVigil(frames: readonly string[]): number {
  const mapper = new KalshiFrameMapper({ useYesPrice: false });
  const book = new OrderBook();
  for (const text of frames) {
    for (const event of mapper.map(mapper.parse(text), 0))
      if (event.kind === 'delta' || event.kind === 'snapshot') book.apply(event);
  }
  const { bids, asks } = book.depth(Infinity);
  return bids.length + asks.length;
}

/** Its book takes whole sizes and Kalshi sends changes, so the sizes are kept beside it, in hundredths. */
function throughCcxt(frames: readonly string[]): number {
  let book = new ccxt.OrderBook();
  const sizes = new Map<number, number>();
  function add(side: string, price: string, change: string): void {
    const ticks = Math.round(Number(price) * 10_000);
    const key = side === 'yes' ? ticks : -ticks;
    const size = (sizes.get(key) ?? 0) + Math.round(Number(change) * 100);
    sizes.set(key, size);
    if (side === 'yes') book.bids.storeArray([ticks / 10_000, size / 100]);
    else book.asks.storeArray([(10_000 - ticks) / 10_000, size / 100]);
  }
  for (const text of frames) {
    const { type, msg } = JSON.parse(text) as Frame;
    if (type === 'orderbook_delta') add(msg.side, msg.price_dollars, msg.delta_fp);
    if (type !== 'orderbook_snapshot') continue;
    book = new ccxt.OrderBook();
    sizes.clear();
    for (const side of ['yes', 'no'] as const)
      for (const [price, size] of msg[`${side}_dollars_fp`] ?? []) add(side, price, size);
  }
  return book.bids.length + book.asks.length;
}

const tapes = globSync(`${kalshiTapes}/*.ndjson.gz`).map((file) =>
  gunzipSync(readFileSync(file))
    .toString()
    .split('\n')
    .filter((line) => line.trim()),
);
const total = tapes.reduce((sum, { length }) => sum + length, 0);
assert.deepEqual(tapes.map(throughVigil), tapes.map(throughCcxt), 'both end with the same levels');

function framesPerSecond(through: (frames: readonly string[]) => number): number {
  const startedAt = performance.now();
  for (const frames of tapes) through(frames);
  return (total * 1_000) / (performance.now() - startedAt);
}

const rounds = Array.from(
  { length: 5 },
  () => [framesPerSecond(throughVigil), framesPerSecond(throughCcxt)] as const,
);
report('Kalshi frames a second', median(rounds.map(([ours]) => ours)), [
  'ccxt',
  median(rounds.map(([, theirs]) => theirs)),
]);
