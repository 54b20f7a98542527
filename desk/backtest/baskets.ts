import { CENT, ONE, type Cash, type Price, type Size } from '#base/money/index.ts';
import type { BasketTerms } from '#markets/basket.ts';
import type { MarketBoard } from '#markets/board.ts';
import { grossOf } from '#markets/fees.ts';
import type { Fill, Outcome } from '#markets/order.ts';
import { judgeBasket } from '#risk/index.ts';
import type { BasketEnding } from '#strategies/baskets/next-step.ts';
import { BasketRun, type BasketOrder } from '../baskets/run.ts';
import type { Account, WorkingOrder } from './account.ts';

/** How often a basket that waits for a price looks at its books again. */
const LOOK_EVERY_MS = 250;

/** Each failure pays a spread, so the Trader tries the same legs again only after a while, or when they are cheaper. */
const RETRY_FAILED_AFTER_MS = 15 * 60_000;
const MATERIAL_GAIN: Price = 2 * CENT;

const keyOf = ({ legs }: BasketTerms): string =>
  legs
    .map(({ marketId, outcome }) => `${outcome} ${marketId}`)
    .sort()
    .join();
const priceOf = ({ legs }: BasketTerms): Price => legs.reduce((sum, { price }) => sum + price, 0);

export type BasketCounts = Record<'opened' | BasketEnding | 'unfinished', number>;

const cashOf = (fill: Fill): Cash => grossOf(fill) + (fill.side === 'buy' ? fill.fee : -fill.fee);

function basketOrderOf({
  terms: { marketId, side, size },
  filled,
  fills,
  isLive,
}: WorkingOrder): BasketOrder {
  const cash = fills.reduce((sum, fill) => sum + cashOf(fill), 0);
  return { marketId, side, filled, cash, provisional: 0, isLive, reserved: isLive ? size : 0 };
}

/** The standard deviation of the whole sets bought, as one bet that pays what the strategy says or else nothing. */
function luckOf({ legs, payout }: BasketTerms, orders: readonly WorkingOrder[]): Cash {
  let [sets, cost] = [Infinity, 0];
  for (const { marketId } of legs) {
    const fills = orders.flatMap((order) => (order.terms.marketId === marketId ? order.fills : []));
    const buys = fills.filter(({ side }) => side === 'buy');
    const bought = buys.reduce((sum, { size }) => sum + size, 0);
    if (bought === 0) return 0;
    sets = Math.min(
      sets,
      fills.reduce((sum, { side, size }) => sum + (side === 'buy' ? size : -size), 0),
    );
    cost += buys.reduce((sum, { size, price }) => sum + size * price, 0) / bought;
  }
  return (sets * Math.sqrt(cost * Math.max(0, payout - cost))) / ONE;
}

/** Works baskets leg by leg, as a desk's engine does. */
export class Baskets {
  readonly counts: BasketCounts = {
    opened: 0,
    complete: 0,
    unwound: 0,
    missed: 0,
    stopped: 0,
    unfinished: 0,
  };
  readonly orderIds = new Set<string>();
  /** Of the baskets whose hedge is only the strategy's word, each under its first market. */
  readonly unproven: { readonly marketId: string; readonly luck: Cash }[] = [];
  readonly #account: Account;
  readonly #board: MarketBoard;
  readonly #strategy: string;
  readonly #busyMarkets = new Set<string>();
  /** The last basket on each set of legs, unless it ended well. */
  readonly #failures = new Map<string, { readonly atMs: number; readonly price: Price }>();
  readonly #held = new Map<string, Size>();

  constructor(account: Account, board: MarketBoard, strategy: string) {
    this.#account = account;
    this.#board = board;
    this.#strategy = strategy;
  }

  isOpenIn(marketId: string): boolean {
    return this.#busyMarkets.has(marketId);
  }

  held(marketId: string, outcome: Outcome): Size {
    return this.#held.get(`${outcome} ${marketId}`) ?? 0;
  }

  hasJustFailed(terms: BasketTerms): boolean {
    const last = this.#failures.get(keyOf(terms));
    return (
      last !== undefined &&
      this.#account.nowMs - last.atMs < RETRY_FAILED_AFTER_MS &&
      last.price - priceOf(terms) < MATERIAL_GAIN
    );
  }

  propose(terms: BasketTerms): void {
    const { risk, nowMs } = this.#account;
    const strategy = this.#strategy;
    const legs = terms.legs.map(({ marketId }) => ({ listing: this.#board.get(marketId), feedAlive: true }));
    const forecast = { strategy, atMs: nowMs };
    const verdict = judgeBasket({ ...this.#account.standing(), terms, legs, risk, forecast });
    this.#account.noteDenials(verdict.denials);
    if (verdict.status === 'denied') return;

    const id = `basket-${++this.counts.opened}`;
    this.counts.unfinished++;
    const run = new BasketRun(
      { id, terms, strategy, acceptedAtMs: nowMs, approved: true },
      risk,
      this.#board,
    );
    for (const { marketId } of terms.legs) this.#busyMarkets.add(marketId);
    this.#failures.set(keyOf(terms), { atMs: nowMs, price: priceOf(terms) });
    this.#step(run, terms, []);
  }

  /** A confirmed pair, or NO on outcomes of which the venue lets at most one come true. */
  #isSureHedge({ legs, payout }: BasketTerms): boolean {
    const markets = legs.map(({ marketId }) => this.#board.get(marketId)?.market);
    if (markets.some((market) => market?.venue !== markets[0]?.venue)) return true;
    const areExclusive = legs.every(({ outcome }, index) => outcome === 'no' && markets[index]?.exclusive);
    return areExclusive && payout <= (legs.length - 1) * ONE;
  }

  #step(run: BasketRun, basket: BasketTerms, orders: WorkingOrder[]): void {
    const account = this.#account;
    const stepAfter = (delayMs: number): void =>
      account.later(delayMs, () => this.#step(run, basket, orders));
    const step = run.next(orders.map(basketOrderOf), (terms) => account.requestFor(terms));
    if (step.kind === 'wait') return stepAfter(Math.min(step.forMs, LOOK_EVERY_MS));
    if (step.kind === 'end') {
      this.counts[step.ending]++;
      this.counts.unfinished--;
      const luck = this.#isSureHedge(basket) ? 0 : luckOf(basket, orders);
      if (luck > 0) this.unproven.push({ marketId: basket.legs[0]!.marketId, luck });
      if (step.ending === 'complete' || step.ending === 'missed') this.#failures.delete(keyOf(basket));
      for (const { marketId } of basket.legs) this.#busyMarkets.delete(marketId);
      return;
    }
    const order = account.send(step.terms, step.verdict, this.#strategy, ({ terms, filled }) => {
      const { marketId, outcome, side } = terms;
      this.#held.set(
        `${outcome} ${marketId}`,
        this.held(marketId, outcome) + (side === 'buy' ? filled : -filled),
      );
      run.reserve(orders.map(basketOrderOf));
      // The other legs' quotes of this moment may not have been played yet.
      stepAfter(1);
    });
    order.addsRisk = step.purpose === 'open';
    orders.push(order);
    this.orderIds.add(order.id);
  }
}
