import type { Size } from '#base/money/index.ts';
import type { Outcome } from '#markets/order.ts';
import { heldAsLeg, type BasketStatus } from '../../baskets/basket.ts';
import type { DeskBasket } from './desk-basket.ts';

/** The baskets that wait, work or are still held, by id and by market. */
export class OpenBaskets {
  readonly #byId = new Map<string, DeskBasket>();
  readonly #byMarket = new Map<string, Set<DeskBasket>>();

  constructor(baskets: readonly DeskBasket[]) {
    for (const basket of baskets) this.add(basket);
  }

  get(id: string): DeskBasket | undefined {
    return this.#byId.get(id);
  }

  all(): DeskBasket[] {
    return [...this.#byId.values()];
  }

  withStatus(status: BasketStatus): DeskBasket[] {
    return this.all().filter(({ row }) => row.status === status);
  }

  in(marketId: string): DeskBasket[] {
    return [...(this.#byMarket.get(marketId) ?? [])];
  }

  marketIds(): string[] {
    return [...this.#byMarket.keys()];
  }

  /** The contracts of an outcome that are legs of baskets. */
  heldIn(marketId: string, outcome: Outcome): Size {
    return this.in(marketId).reduce((sum, { row }) => sum + heldAsLeg(row, marketId, outcome), 0);
  }

  add(basket: DeskBasket): void {
    this.#byId.set(basket.row.id, basket);
    for (const { market } of basket.row.legs)
      this.#byMarket.set(market, (this.#byMarket.get(market) ?? new Set<DeskBasket>()).add(basket));
  }

  remove(basket: DeskBasket): void {
    this.#byId.delete(basket.row.id);
    for (const { market } of basket.row.legs) {
      const inMarket = this.#byMarket.get(market);
      inMarket?.delete(basket);
      if (inMarket?.size === 0) this.#byMarket.delete(market);
    }
  }
}
