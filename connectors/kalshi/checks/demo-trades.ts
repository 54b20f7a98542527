import { messageOf } from '#base/errors.ts';
import { formatCash, formatPrice, formatSize, ONE, type Price, type Size } from '#base/money/index.ts';
import type { Market } from '#markets/market.ts';
import { mirrorPrice, type OrderTerms } from '#markets/order.ts';
import { snapToGrid } from '#markets/price-grid.ts';
import { readFields, readLevels, readPrice, type Fields } from '../../frames/fields.ts';
import { readFill, readOrder } from '../account/records.ts';
import type { DemoTrader, Placed } from './demo-trader.ts';
import { failed, ok, warning, type Finding } from './findings.ts';

export const REPORT = 'Do not trade real money on Kalshi with this version of Vigil, and report this.';
export const AGAIN = 'Run the checks again.';
const REST_MS = 60_000;

const lowestPrice = ({ grid }: Market): Price => snapToGrid(grid, 0, 'up')!;

/** The checks that trade in one market. Each builds on those before it. */
export class DemoTrades {
  readonly #trader: DemoTrader;
  readonly #market: Market;
  #bought: Placed | undefined;

  constructor(trader: DemoTrader, market: Market) {
    this.#trader = trader;
    this.#market = market;
  }

  async yesPrices(): Promise<Finding> {
    const snapshot = await this.#trader.frame('orderbook_snapshot');
    if (!snapshot) return failed('The socket sent no book.', REPORT);
    const streamed = new Set(
      readLevels('no_dollars_fp', snapshot.no_dollars_fp ?? []).map(([price]) => price),
    );
    const { asks } = await this.#trader.book(this.#market);
    const asYes = asks.filter(([price]) => streamed.has(price)).length;
    const asNo = asks.filter(([price]) => streamed.has(ONE - price)).length;
    if (asYes === asNo) return warning('This book looks the same in either convention.', AGAIN);
    return asYes > asNo
      ? ok('The socket gives asks in YES prices.')
      : failed('The socket gives NO prices.', REPORT);
  }

  async buyNo(): Promise<Finding> {
    const placed = await this.#tradeNo('buy', ONE);
    if (placed.matched < ONE) return warning('The book moved, and the order did not fill.', AGAIN);
    this.#bought = placed;
    return this.#expectPosition(0 - ONE, 'Buying one NO');
  }

  async averagePrice(): Promise<Finding> {
    const fill = readFill(await this.#restFill());
    const average = readPrice('average_fill_price', this.#purchase.reply.average_fill_price);
    if (fill.size < ONE || fill.price === ONE / 2)
      return warning('This fill cannot tell the two apart.', AGAIN);
    if (average === mirrorPrice('no', fill.price)) return ok("An ask's average price is in YES terms.");
    return warning(
      `It is ${formatPrice(average)} for NO at ${formatPrice(fill.price)}.`,
      'None: Vigil books fills.',
    );
  }

  async privateFrames(): Promise<Finding> {
    const { venueOrderId } = this.#purchase;
    const fill = await this.#trader.frame('fill', venueOrderId);
    const order = await this.#trader.frame('user_order', venueOrderId);
    if (!fill || !order) return failed(`The socket sent no ${fill ? 'user_order' : 'fill'} frame.`, REPORT);
    const [{ outcome }, { orderId }] = [readFill(fill), readOrder(order)];
    const isRight = outcome === 'no' && orderId === this.#purchase.orderId;
    return isRight ? ok('Both frames were read.') : failed('The frames misstate the order.', REPORT);
  }

  async fillIds(): Promise<Finding> {
    const streamed = await this.#trader.frame('fill', this.#purchase.venueOrderId);
    if (!streamed) return warning('The socket sent no fill to compare.', AGAIN);
    const listed = await this.#restFill(
      (row) => row.fill_id === streamed.trade_id && row.trade_id === row.fill_id,
    );
    return listed ? ok("The socket's trade_id is REST's fill_id.") : failed('A fill has two ids.', REPORT);
  }

  async reusedId(): Promise<Finding> {
    // A sale at the highest price, which meets no one.
    const terms = { outcome: 'no', side: 'sell', price: ONE - lowestPrice(this.#market), size: ONE } as const;
    const { orderId } = this.#purchase;
    try {
      await this.#trader.place(this.#market, { ...terms, type: 'ioc' }, orderId);
      return ok("A filled order's id is accepted again, which is why Vigil never resends.");
    } catch (error) {
      if (!messageOf(error).includes('order_already_exists')) throw error;
      return ok("A filled order's id is refused. Vigil does not rely on that.");
    }
  }

  async closeFraction(): Promise<Finding> {
    const half = this.#purchase.matched / 2;
    try {
      if ((await this.#tradeNo('sell', half)).matched < half) return warning('The sale did not fill.', AGAIN);
    } catch (error) {
      if (!messageOf(error).includes('invalid_order_size')) throw error;
      return warning(`${this.#market.id} refuses fractions.`, 'Close any fraction left there by hand.');
    }
    return this.#expectPosition(0 - half, 'Selling half a NO');
  }

  /** Also clears up after any check that went wrong. */
  async sellNo(): Promise<Finding> {
    const size = 0 - (await this.#trader.position(this.#market));
    if (size <= 0) return warning('No NO is held, so none could be sold.', AGAIN);
    const { matched } = await this.#tradeNo('sell', size);
    if (matched < size) return warning('The sale did not fill.', `Close ${this.#market.id} by hand.`);
    return this.#expectPosition(0, 'Selling the NO');
  }

  async restingBalance(): Promise<Finding> {
    const { portfolio } = this.#trader;
    const before = await portfolio.balance();
    const placed = await this.#rest(this.#market);
    const during = await portfolio.balance().finally(() => this.#trader.cancel(this.#market, placed));
    if (during.cash === before.cash) return ok('A resting order leaves the balance as it is.');
    return failed(`A resting order changed the balance by ${formatCash(during.cash - before.cash)}.`, REPORT);
  }

  async cancelOn(market: Market): Promise<Finding> {
    const placed = await this.#rest(market);
    await this.#trader.cancel(market, placed);
    const ended = await this.#trader.eventually(
      async () =>
        (await this.#trader.portfolio.order(placed.venueOrderId))?.state === 'cancelled' || undefined,
    );
    return ended ? ok(`An order in ${market.id} was cancelled.`) : failed('The order still rests.', REPORT);
  }

  get hasBought(): boolean {
    return this.#bought !== undefined;
  }

  get #purchase(): Placed {
    return this.#bought!;
  }

  async #tradeNo(side: OrderTerms['side'], size: Size): Promise<Placed> {
    const { bids, asks } = await this.#trader.book(this.#market);
    const best = (side === 'buy' ? bids : asks)[0]?.[0] ?? ONE / 2;
    return this.#trader.place(this.#market, { outcome: 'no', side, price: ONE - best, size, type: 'ioc' });
  }

  async #rest(market: Market): Promise<Placed> {
    const terms = {
      outcome: 'yes',
      side: 'buy',
      price: lowestPrice(market),
      size: ONE,
      type: 'post-only',
    } as const;
    const placed = await this.#trader.place(market, { ...terms, expiresAtMs: Date.now() + REST_MS });
    await this.#trader.eventually(() => this.#trader.portfolio.order(placed.venueOrderId));
    return placed;
  }

  #restFill(matches = (_row: Fields): boolean => true): Promise<Fields | undefined> {
    return this.#trader.eventually(async () => {
      const rows = await this.#trader.portfolio.list('fills', { order_id: this.#purchase.venueOrderId });
      return rows.map((row) => readFields('a fill', row)).find(matches);
    });
  }

  async #expectPosition(expected: Size, action: string): Promise<Finding> {
    let size = 0;
    await this.#trader.eventually(
      async () => (size = await this.#trader.position(this.#market)) === expected || undefined,
    );
    const detail = `${action} left a position of ${formatSize(size)} in ${this.#market.id}.`;
    return size === expected ? ok(detail) : failed(detail, REPORT);
  }
}
