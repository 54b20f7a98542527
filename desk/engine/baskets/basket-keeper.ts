import type { Cash, Size } from '#base/money/index.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import type { OrderTerms } from '#markets/order.ts';
import { wouldMeet, type MarketPair } from '#risk/index.ts';
import { OUTAGE_WAIT_MS, type BasketEnding } from '#strategies/baskets/next-step.ts';
import { hedgedOf } from '#strategies/baskets/progress.ts';
import { spansVenues } from '../../baskets/legs.ts';
import { BasketRun } from '../../baskets/run.ts';
import { confirmedPairs } from '../../pairs/twins.ts';
import type { StatedReason } from '../../proposals/proposal.ts';
import type { Floor } from '../floor.ts';
import type { Covers, Sitting } from '../gatekeeper.ts';
import type { Mail } from '../mail.ts';
import { alertUnhedged } from './alerts.ts';
import { deny, passThroughGate, recordProposed } from './basket-judge.ts';
import type { DeskBasket } from './desk-basket.ts';
import type { OpenBaskets } from './open-baskets.ts';
import { loadBaskets } from './storage.ts';

export type BasketMessage = { readonly basketId: string } & (
  | { readonly kind: 'basket-proposed' }
  | { readonly kind: 'basket-approved'; readonly size: Size; readonly unwindLossMax: Cash }
  | { readonly kind: 'basket-dropped'; readonly denial: StatedReason }
);

/** Takes each basket from its verdict to its end. It needs no agent, and all that it knows is stored with each batch. */
export class BasketKeeper {
  readonly #floor: Floor;
  readonly #open: OpenBaskets;
  /** For those that wait or work. */
  readonly #runs = new Map<DeskBasket, BasketRun>();
  /** Why each must stop at the next commit, when its latest fills have been counted. */
  readonly #toStop = new Map<DeskBasket, string>();
  #hasReadPairs = false;

  constructor(floor: Floor, open: OpenBaskets) {
    this.#floor = floor;
    this.#open = open;
  }

  /** Once the board has the markets and the blotter the working orders. */
  resume(): void {
    for (const order of this.#floor.blotter.working()) this.#open.get(order.basketId ?? '')?.noteOrder(order);
    for (const basket of this.#open.all()) this.#reserve(basket);
  }

  /** Before any verdict of a batch: counts what has filled, reserves what ended orders gave back, and reads the pairs. */
  async catchUp(company: InCompany, { messages, proposals }: Mail): Promise<void> {
    const { batch } = this.#floor;
    const orders = [...batch.orders].filter(({ basketId }) => basketId !== null);
    const named = [...orders, ...messages].flatMap((each) => ('basketId' in each ? each.basketId! : []));
    const absent = named.filter((id) => !this.#open.get(id));
    for (const basket of absent.length > 0 ? await loadBaskets(company, absent) : []) {
      this.#open.add(basket);
      batch.baskets.add(basket);
    }

    for (const order of orders) {
      const basket = this.#open.get(order.basketId!)!;
      basket.noteOrder(order);
      batch.baskets.add(basket);
    }
    for (const basket of batch.baskets) {
      const fills = [...batch.fills.values()].filter((fill) => basket.noteFill(fill));
      basket.row.progress = basket.progress();
      // An order that was taken for absent can still turn out to have filled.
      if (fills.length > 0 && ['complete', 'unwound', 'missed'].includes(basket.row.status))
        this.#setStatus(basket, 'working', 'A fill came to light after it had ended.');
      this.#reserve(basket);
    }
    if (!this.#hasReadPairs || this.#runs.size + messages.length + proposals.length > 0)
      await this.#readPairs(company);
  }

  hear(message: BasketMessage, sitting: Sitting): void {
    const basket = this.#open.get(message.basketId)!;
    const { row } = basket;
    if (row.status !== 'queued' && row.status !== 'awaiting_approval') return;
    if (row.status === 'queued') recordProposed(basket, sitting.batch);
    this.#release(basket);
    if (message.kind === 'basket-dropped') return deny(basket, message.denial, sitting.batch);
    if (message.kind === 'basket-approved')
      Object.assign(row, { size: message.size, unwindLossMax: message.unwindLossMax });
    passThroughGate(basket, this.#floor, sitting);
    this.#reserve(basket);
  }

  /** Ends the baskets that wait for a person. */
  dropWaiting(denial: StatedReason, covers: Covers = () => true): void {
    for (const basket of this.#runs.keys()) {
      if (basket.row.status !== 'awaiting_approval' || !basket.stakes.some(covers)) continue;
      this.#release(basket);
      deny(basket, denial, this.#floor.batch);
    }
  }

  stopAll(denial: StatedReason): void {
    this.dropWaiting(denial);
    for (const basket of this.#runs.keys()) this.#toStop.set(basket, denial.message);
  }

  /** Takes the next step of each working basket. */
  work(sitting: Sitting): void {
    for (const [basket, run] of this.#runs) {
      if (basket.row.status !== 'working') continue;
      const stopReason = sitting.deskState === 'halted' ? 'The desk is halted.' : this.#toStop.get(basket);
      if (stopReason === undefined) this.#step(basket, run, sitting);
      else this.#end(basket, 'stopped', stopReason);
    }
    this.#toStop.clear();
  }

  /** Last in a batch: alerts on what stopped baskets hold, and forgets the baskets that need no more watching. */
  tidy(): void {
    const { batch, board } = this.#floor;
    for (const { marketId, size } of batch.positions.values())
      if (size === 0) for (const basket of this.#open.in(marketId)) batch.baskets.add(basket);
    for (const basket of batch.baskets) {
      const { row } = basket;
      // An order that was in flight when it stopped can still fill, so it alerts again once the last has ended.
      if (row.status === 'stopped' && (row.alert === null || !basket.orders().some(({ isLive }) => isLive)))
        alertUnhedged(basket, row.statusReason!, board, batch);
      row.isOpen =
        this.#runs.has(basket) ||
        basket.orders().some(({ reserved }) => reserved > 0) ||
        this.#isHeld(basket);
      if (!row.isOpen) this.#open.remove(basket);
    }
  }

  /** With fewer than two legs left, by sale or settlement, there is no hedge to take apart. */
  #isHeld({ row }: DeskBasket): boolean {
    const held = row.legs.filter(({ market, outcome }) => this.#floor.risk.position(market, outcome));
    return held.length >= 2 && hedgedOf(row.progress) > 0;
  }

  #step(basket: DeskBasket, run: BasketRun, sitting: Sitting): void {
    const { gatekeeper, board } = this.#floor;
    const orders = basket.orders();
    const step = run.next(
      orders,
      (terms) => gatekeeper.requestFor(terms, basket.origin, sitting),
      (terms) => this.#makeWay(terms),
    );
    if (step.kind === 'end') return this.#end(basket, step.ending, step.reason);
    if (step.kind === 'order') {
      if (sitting.admits(step.terms)) basket.noteOrder(gatekeeper.placeLeg(basket, step, sitting));
      else run.reserve(orders);
      return;
    }
    const unknown = basket.unknownOrder();
    if (!unknown || sitting.nowMs < unknown.atMs + OUTAGE_WAIT_MS) return;
    const cause = `The fate of its order in ${unknown.terms.marketId} is unknown, so it can be neither completed nor unwound.`;
    alertUnhedged(basket, cause, board, sitting.batch);
  }

  #makeWay(terms: OrderTerms): void {
    for (const order of this.#floor.blotter.working()) {
      if (wouldMeet(terms, order.terms))
        this.#floor.cancel(order, 'A basket that is half filled would have traded against it.');
    }
  }

  #end(basket: DeskBasket, ending: BasketEnding, reason: string): void {
    this.#release(basket);
    basket.row.progress = basket.progress();
    basket.row.alert = null;
    this.#setStatus(basket, ending, reason);
  }

  #setStatus(basket: DeskBasket, status: BasketEnding | 'working', reason: string): void {
    const { batch } = this.#floor;
    batch.record('baskets.update', {
      subject: basket.subject,
      data: { from: basket.row.status, to: status, reason },
    });
    batch.baskets.add(basket);
    Object.assign(basket.row, { status, statusReason: reason });
  }

  #reserve(basket: DeskBasket): void {
    const { id, status, strategy, acceptedAt, approvalId } = basket.row;
    if (status !== 'working' && status !== 'awaiting_approval') return;
    const terms = {
      ...{ id, terms: basket.terms, strategy: strategy ?? undefined },
      acceptedAtMs: acceptedAt?.getTime(),
      approved: approvalId !== null,
    };
    const run = this.#runs.get(basket) ?? new BasketRun(terms, this.#floor.risk, this.#floor.board);
    this.#runs.set(basket, run);
    run.reserve(basket.orders());
  }

  #release(basket: DeskBasket): void {
    this.#runs.get(basket)?.release();
    this.#runs.delete(basket);
  }

  /** The legs of a basket that was accepted stay one event, even once their pair is suspended. */
  async #readPairs(company: InCompany): Promise<void> {
    const { board, risk } = this.#floor;
    const ofBaskets = this.#open
      .all()
      .filter(({ row }) => row.acceptedAt !== null && spansVenues(row.legs))
      .map(({ row }) => row.legs.map(({ market }) => market).toSorted())
      .map(([kalshi, polymarket]) => ({
        kalshi: kalshi!,
        polymarket: polymarket!,
        inverted: false,
        suspended: true,
      }));
    const listed = [...(await confirmedPairs(company)), ...ofBaskets].flatMap((pair): MarketPair[] => {
      const [kalshi, polymarket] = [pair.kalshi, pair.polymarket].map((id) => board.get(id)?.market);
      return kalshi && polymarket ? [{ ...pair, kalshi, polymarket }] : [];
    });
    risk.pairs.replace(listed);
    this.#hasReadPairs = true;
  }
}
