import type { Size } from '#base/money/index.ts';
import { purchaseOf, type BasketTerms } from '#markets/basket.ts';
import type { MarketBoard } from '#markets/board.ts';
import type { OrderTerms } from '#markets/order.ts';
import { describeReason, judgeBasket, judgeBasketOrder } from '#risk/index.ts';
import type { Denial, GateRequest, RiskState, Verdict } from '#risk/index.ts';
import { BASKET_START_WITHIN_MS, nextBasketStep } from '#strategies/baskets/next-step.ts';
import type { BasketStep, LegFacts } from '#strategies/baskets/next-step.ts';
import { progressOf, type LegOrder } from '#strategies/baskets/progress.ts';

export interface BasketOrder extends LegOrder {
  readonly marketId: string;
  /** While it is working, its size: it then has a reservation of its own. Otherwise zero. */
  readonly reserved: Size;
}

export interface RunTerms {
  readonly id: string;
  readonly terms: BasketTerms;
  readonly strategy: string | undefined;
  /** Undefined while it waits for a person. */
  readonly acceptedAtMs: number | undefined;
  readonly approved: boolean;
}

/** All that the gate needs for an order, apart from what the basket itself knows. */
export type RequestFor = (terms: OrderTerms) => Omit<GateRequest, 'approved'>;

/** Cancels the desk's own resting orders that an order would meet. */
export type MakeWay = (terms: OrderTerms) => void;

export type RunStep =
  | Exclude<BasketStep, { kind: 'order' }>
  /** The gate has accepted it. Reserve it, and send it. */
  | (BasketStep & { readonly kind: 'order'; readonly verdict: Verdict });

/** Keeps a basket's legs reserved, and takes each of its steps through the gate. It uses no database, so a backtest runs it too. */
export class BasketRun {
  readonly #basket: RunTerms;
  readonly #risk: RiskState;
  readonly #board: Pick<MarketBoard, 'get'>;
  #idleSinceMs: number | undefined;
  #provisional: Size = 0;

  constructor(basket: RunTerms, risk: RiskState, board: Pick<MarketBoard, 'get'>) {
    this.#basket = basket;
    this.#risk = risk;
    this.#board = board;
  }

  /** Reserves what each leg may still buy. Call it once accepted, and before any other verdict once an order has ended. */
  reserve(orders: readonly BasketOrder[]): void {
    for (const [index, { marketId }] of this.#basket.terms.legs.entries()) {
      const taken = orders
        .filter((order) => order.marketId === marketId && order.side === 'buy')
        .reduce(
          (sum, { reserved, filled, provisional }) => sum + Math.max(reserved, filled + provisional),
          0,
        );
      this.#hold(index, this.#basket.terms.size - taken);
    }
  }

  release(): void {
    for (const index of this.#basket.terms.legs.keys()) this.#risk.release(this.#holdId(index));
  }

  /** `orders` are all that it has sent. An ending releases its legs. */
  next(orders: readonly BasketOrder[], requestFor: RequestFor, makeWay?: MakeWay): RunStep {
    const step = this.#next(orders, requestFor, makeWay);
    if (step.kind === 'end') this.release();
    return step;
  }

  #next(orders: readonly BasketOrder[], requestFor: RequestFor, makeWay: MakeWay | undefined): RunStep {
    const { terms, acceptedAtMs, approved } = this.#basket;
    const requests = terms.legs.map((leg) => requestFor(purchaseOf(leg, terms.size)));
    const { nowMs, guards } = requests[0]!;
    const facts = {
      ...{ terms, collar: guards.collar, idleMs: this.#idleMs(orders, nowMs) },
      isExpired: nowMs >= acceptedAtMs! + BASKET_START_WITHIN_MS,
    };
    if (requests.some(({ listing }) => !listing))
      return { kind: 'end', ending: 'stopped', reason: 'The desk no longer follows one of its markets.' };
    const legs = requests.map((request) => this.#factsOf(request, orders));

    // A leg whose order the gate denies counts as paused, so this ends after at most one turn for each.
    for (let refusal = ''; ;) {
      this.reserve(orders);
      const step = nextBasketStep({ ...facts, legs });
      if (step.kind === 'end') return { ...step, reason: `${step.reason}${refusal}` };
      if (step.kind === 'wait') return step;
      const isCommitted = step.purpose !== 'open';
      const denial = isCommitted ? undefined : this.#denialOfWhole(requests, orders);
      if (denial) return { kind: 'end', ending: 'missed', reason: describeReason(denial) };

      const leg = legs[step.leg]!;
      const { matched, sold } = progressOf(leg.orders);
      const cover = { terms, bought: matched + sold, sold, isCommitted, approved };
      if (step.terms.side === 'buy') this.#hold(step.leg, terms.size - cover.bought - step.terms.size);
      const verdict = judgeBasketOrder(requestFor(step.terms), cover);
      if (verdict.status === 'accepted') {
        this.#idleSinceMs = undefined;
        return { ...step, verdict };
      }
      if (isCommitted && verdict.denials.some(({ code }) => code === 'SELF_TRADE')) makeWay?.(step.terms);
      refusal = ` ${describeReason(verdict.denials[0]!)}`;
      legs[step.leg] = { ...leg, status: 'paused' };
    }
  }

  /** A fill can be voided minutes after it matched, and the waits for what follows start only then. */
  #idleMs(orders: readonly BasketOrder[], nowMs: number): number {
    const provisional = orders.reduce((sum, order) => sum + order.provisional, 0);
    if (provisional !== this.#provisional) this.#idleSinceMs = undefined;
    this.#provisional = provisional;
    this.#idleSinceMs = orders.some(({ isLive }) => isLive) ? undefined : (this.#idleSinceMs ?? nowMs);
    return nowMs - (this.#idleSinceMs ?? nowMs);
  }

  /** A first fill lets every other leg pass limits and pauses, so none is sought unless they would all pass now. */
  #denialOfWhole(
    legs: readonly ReturnType<RequestFor>[],
    orders: readonly BasketOrder[],
  ): Denial | undefined {
    const { terms } = this.#basket;
    this.release();
    const { denials } = judgeBasket({ ...legs[0]!, terms, legs, risk: this.#risk, approved: true });
    this.reserve(orders);
    return denials[0];
  }

  #factsOf(request: ReturnType<RequestFor>, orders: readonly BasketOrder[]): LegFacts {
    const { terms, listing, feedAlive, venueHold } = request;
    const { market, status, book } = listing!;
    const isReachable = feedAlive && venueHold === undefined && book.fault === undefined;
    return {
      market,
      status: status === 'open' && !isReachable ? 'paused' : status,
      depth: book.depth(),
      held: this.#risk.position(market.id, terms.outcome)?.size ?? 0,
      orders: orders.filter(({ marketId }) => marketId === market.id),
    };
  }

  #hold(index: number, size: Size): void {
    const { terms, strategy, approved, acceptedAtMs } = this.#basket;
    const leg = terms.legs[index]!;
    const listing = this.#board.get(leg.marketId);
    if (!listing) return;
    const wanted = purchaseOf(leg, listing.status === 'settled' ? 0 : size);
    this.#risk.holdLeg(this.#holdId(index), listing.market, wanted, approved ? undefined : acceptedAtMs);
    this.#risk.attribute(leg.marketId, strategy);
  }

  #holdId(index: number): string {
    return `${this.#basket.id}:${index}`;
  }
}
