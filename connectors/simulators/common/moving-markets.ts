import type { BookSide, Depth, Level } from './book.ts';
import { PENNY, UNIT, type Micros } from './decimal.ts';
import { draw, scriptsAt, TURN_COUNT, type MarketScript, type World } from './market-scripts.ts';

/** How often a venue should call `moveMarkets`. */
export const MOVE_INTERVAL_MS = 1_000;

const FIRST_JUMP_MS = 8_000;
/** With eight markets taking turns, each rests 200 s, which keeps its next jump unusual. */
const JUMP_INTERVAL_MS = 25_000;
const JUMP_CENTS = 15;
const WOBBLE_MS = 45_000;
const RESIZE_MS = 4_000;
const LEVEL_COUNT = 5;
const SECONDS_PER_TRADE = 12;

function jumpCents(world: World, { key, turn }: MarketScript, atMs: number): number {
  if (turn === undefined) return 0;
  const sinceFirstMs = atMs - world.originMs - FIRST_JUMP_MS - turn * JUMP_INTERVAL_MS;
  const round = Math.floor(sinceFirstMs / (TURN_COUNT * JUMP_INTERVAL_MS));
  // Every second jump leads back, so prices never leave the middle of the range.
  if (round < 0 || round % 2 === 1) return 0;
  return draw(world, 2, 'jump', key, round) === 0 ? JUMP_CENTS : -JUMP_CENTS;
}

/** The house's best prices, in whole cents, at any moment past or present: this is the price history too. */
export function quoteAt(world: World, script: MarketScript, atMs: number): { bid: Micros; ask: Micros } {
  const wobble = draw(world, 2, 'wobble', script.key, Math.floor(atMs / WOBBLE_MS));
  const bid = BigInt(script.usualBidCents + wobble + jumpCents(world, script, atMs)) * PENNY;
  return { bid, ask: bid + BigInt(1 + draw(world, 2, 'spread', script.key)) * PENNY };
}

function houseDepthAt(world: World, script: MarketScript, atMs: number): Depth {
  const { bid, ask } = quoteAt(world, script, atMs);
  const ladder = (best: Micros, step: Micros): Level[] =>
    Array.from({ length: LEVEL_COUNT }, (_, rung) => {
      const price = best + BigInt(rung) * step;
      const period = Math.floor(atMs / RESIZE_MS + rung / LEVEL_COUNT);
      return [price, BigInt(3_000 + 100 * draw(world, 50, 'size', script.key, Number(price), period)) * UNIT];
    });
  return { bids: ladder(bid, -PENNY), asks: ladder(ask, PENNY) };
}

/** Contracts traded in the minute that starts at `startMs`, for candles. It is near the live rate. */
export function volumeAt(world: World, script: MarketScript, startMs: number): Micros {
  return BigInt(80 + draw(world, 90, 'volume', script.key, startMs)) * UNIT;
}

/** What a venue lets the moving markets do to it. */
export interface Stage {
  /** Lists the market unless it is listed already. */
  list(script: MarketScript): void;
  /** Every listed market that has not settled. */
  unsettled(): readonly MarketScript[];
  quote(script: MarketScript, depth: Depth): void;
  /** A member of the public takes from the book, on `side`, up to `limit`. Accounts' orders can be hit. */
  trade(script: MarketScript, side: BookSide, limit: Micros, size: Micros): void;
  settle(script: MarketScript, payout: Micros): void;
}

/** Lists, settles and quotes. A frozen simulator calls this once, on its first start. */
export function arrangeMarkets(world: World, stage: Stage, nowMs: number): void {
  for (const script of scriptsAt(world, nowMs)) stage.list(script);
  for (const script of stage.unsettled()) {
    if (nowMs >= script.closesAtMs) stage.settle(script, script.payout);
    else stage.quote(script, houseDepthAt(world, script, nowMs));
  }
}

/** One step of real time: `arrangeMarkets`, and then the public's trades. */
export function moveMarkets(world: World, stage: Stage, nowMs: number): void {
  arrangeMarkets(world, stage, nowMs);
  const step = Math.floor(nowMs / MOVE_INTERVAL_MS);
  for (const script of stage.unsettled()) {
    if (draw(world, SECONDS_PER_TRADE, 'trades', script.key, step) > 0) continue;
    const { bid, ask } = quoteAt(world, script, nowMs);
    const size = BigInt(5 + draw(world, 40, 'traded', script.key, step)) * UNIT;
    if (draw(world, 2, 'buys', script.key, step) === 0) stage.trade(script, 'bid', ask, size);
    else stage.trade(script, 'ask', bid, size);
  }
}
