import type { BasketTerms } from '#markets/basket.ts';
import { grossOf } from '#markets/fees.ts';
import { isWorking } from '#markets/order-states.ts';
import { progressOf, type LegProgress } from '#strategies/baskets/progress.ts';
import type { BasketRow } from '../../baskets/basket.ts';
import type { BasketOrder } from '../../baskets/run.ts';
import type { FillRow } from '../batch.ts';
import { hasAllMatches, type DeskOrder } from '../desk-order.ts';
import type { Origin, Stake } from '../gatekeeper.ts';

/** A basket as its engine holds it: its row, which runs ahead of the stored one, and all its orders and fills. */
export class DeskBasket {
  readonly row: BasketRow;
  readonly #orders = new Map<string, DeskOrder>();
  readonly #fills = new Map<string, FillRow>();

  constructor(row: BasketRow) {
    this.row = row;
  }

  get subject(): string {
    return `basket:${this.row.id}`;
  }

  get terms(): BasketTerms {
    const { legs, size, payout, unwindLossMax } = this.row;
    return {
      ...{ size, payout, unwindLossMax },
      legs: legs.map(({ market, outcome, price }) => ({ marketId: market, outcome, price })),
    };
  }

  get origin(): Origin {
    const { author, strategy, ideaAt } = this.row;
    return { author, forecast: strategy === null ? undefined : { strategy, atMs: ideaAt!.getTime() } };
  }

  get stakes(): Stake[] {
    const { legs, author, strategy } = this.row;
    return legs.map(({ market }) => ({ marketId: market, author, strategy }));
  }

  /** A leg has filled, and so the basket must be completed or unwound. */
  get isCommitted(): boolean {
    return this.#orders.values().some(({ filled, provisional }) => filled + provisional > 0);
  }

  /** An order that is read again after it ended is a new object, which replaces the old. */
  noteOrder(order: DeskOrder): void {
    this.#orders.set(order.id, order);
  }

  /** Gives whether the fill is one of its own. */
  noteFill(fill: FillRow): boolean {
    if (!this.#orders.has(fill.orderId ?? '')) return false;
    this.#fills.set(fill.key, fill);
    return true;
  }

  unknownOrder(): DeskOrder | undefined {
    return this.#orders.values().find(({ state }) => state === 'unknown');
  }

  orders(): BasketOrder[] {
    const confirmed = [...this.#fills.values()].filter(({ status }) => status === 'confirmed');
    return [...this.#orders.values()].map((order) => {
      const { terms, state, filled, provisional } = order;
      const cash = confirmed
        .filter(({ orderId }) => orderId === order.id)
        .reduce((sum, fill) => sum + grossOf(fill) + (terms.side === 'buy' ? fill.fee : -fill.fee), 0);
      return {
        ...{ marketId: terms.marketId, side: terms.side, filled, provisional, cash },
        isLive: isWorking(state) && !hasAllMatches(order),
        reserved: isWorking(state) ? terms.size : 0,
      };
    });
  }

  progress(): LegProgress[] {
    const orders = this.orders();
    return this.row.legs.map(({ market }) =>
      progressOf(orders.filter(({ marketId }) => marketId === market)),
    );
  }
}
