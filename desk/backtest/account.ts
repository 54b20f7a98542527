import type { Cash, Price, Size } from '#base/money/index.ts';
import { PaperVenue } from '#connectors/paper/venue.ts';
import type { Listing, MarketBoard } from '#markets/board.ts';
import type { MarketEvent } from '#markets/events.ts';
import type { Market } from '#markets/market.ts';
import type { Fill, OrderReport, OrderTerms } from '#markets/order.ts';
import { venues } from '#markets/venues.ts';
import { judge, RiskState } from '#risk/index.ts';
import type { Booking, GateRequest, LossBreach, MarketPair, Verdict } from '#risk/index.ts';
import { LossGuard } from '../engine/loss-guard.ts';
import { EquityCurve } from './equity-curve.ts';
import { fund } from './fund.ts';
import { LockedCapital } from './locked-capital.ts';
import type { Watch } from './watch.ts';

const DAY_MS = 86_400_000;

export interface WorkingOrder {
  readonly id: string;
  readonly terms: OrderTerms;
  /** A loss limit cancels such an order. */
  addsRisk: boolean;
  readonly onEnd: ((order: WorkingOrder) => void) | undefined;
  readonly fills: Fill[];
  filled: Size;
  isLive: boolean;
}

export interface Halt extends LossBreach {
  readonly atMs: number;
}

/** A desk's cash, gate and paper venue, with no database and with a person who approves everything at once. */
export class Account {
  readonly risk = new RiskState();
  readonly fills: Fill[] = [];
  /** Cash in less cash out, by event. */
  readonly cashByEvent = new Map<string, Cash>();
  /** Of the markets traded, which the board forgets once they have settled. */
  readonly eventByMarket = new Map<string, string>();
  readonly denials = new Map<string, number>();
  readonly halts: Halt[] = [];
  readonly curve = new EquityCurve();
  readonly locked = new LockedCapital();
  readonly #watch: Pick<Watch, 'pairs'>;
  readonly #board: MarketBoard;
  readonly #venue: PaperVenue;
  readonly #losses = new LossGuard(fund, undefined);
  readonly #working = new Map<string, WorkingOrder>();
  /** The earliest first. */
  readonly #timers: { readonly atMs: number; readonly run: () => void }[] = [];
  #pairs: readonly MarketPair[] | undefined;
  #ordersSent = 0;
  #nowMs = 0;
  #dayEndsAtMs = -Infinity;
  #hasEquityMoved = false;
  #haltedUntilMs = -Infinity;

  constructor(watch: Pick<Watch, 'board' | 'pairs'>) {
    this.#watch = watch;
    this.#board = watch.board;
    this.#venue = new PaperVenue(watch.board);
    for (const venue of venues) this.risk.deposit(venue, fund.bankroll / venues.length);
  }

  get ordersSent(): number {
    return this.#ordersSent;
  }

  get nowMs(): number {
    return this.#nowMs;
  }

  get mayOnlyReduce(): boolean {
    return this.#nowMs < this.#haltedUntilMs;
  }

  workingIn(marketId: string): WorkingOrder[] {
    return [...this.#working.values()].filter(({ terms }) => terms.marketId === marketId);
  }

  /** Losses are judged between moments, never between the events of one. */
  advanceTo(nowMs: number): void {
    if (this.#hasEquityMoved) this.#watchLosses();
    // One step at a time, because the end of one order may send the next.
    for (let dueMs; (dueMs = Math.min(this.#venue.nextDueMs, this.#timers[0]?.atMs ?? Infinity)) <= nowMs;) {
      this.#moveClock(Math.max(this.#nowMs, dueMs));
      if (dueMs === this.#venue.nextDueMs) this.#book(this.#venue.advanceTo(this.#nowMs));
      else this.#timers.shift()!.run();
      this.#watchLosses();
    }
    this.#moveClock(nowMs);
  }

  /** After the board has applied the event. */
  match(event: MarketEvent): void {
    const reports = this.#venue.observe(event);
    if (reports.length > 0) this.#book(reports);
  }

  mark(listing: Listing): void {
    if (this.risk.observe(listing).length > 0) this.#hasEquityMoved = true;
  }

  settle(market: Market, payout: Price): void {
    const settlement = this.risk.settle(market, payout);
    if (settlement.closings.length > 0) this.#note(market, settlement);
  }

  /** What the gate needs to know of the desk. */
  standing(): Omit<GateRequest, 'terms' | 'listing'> {
    if (this.#pairs !== this.#watch.pairs) this.risk.pairs.replace((this.#pairs = this.#watch.pairs));
    return {
      ...{ ...fund, risk: this.risk, nowMs: this.#nowMs, feedAlive: true, approved: true },
      deskState: this.mayOnlyReduce ? 'reduce-only' : 'active',
      breaches: this.#losses.breaches(),
    };
  }

  requestFor(terms: OrderTerms): GateRequest {
    return { ...this.standing(), terms, listing: this.#board.get(terms.marketId) };
  }

  /** Gives the order, unless the gate denies it. */
  propose(
    terms: OrderTerms,
    forecast?: GateRequest['forecast'],
    onEnd?: WorkingOrder['onEnd'],
  ): WorkingOrder | undefined {
    const verdict = judge({ ...this.requestFor(terms), forecast });
    this.noteDenials(verdict.denials);
    return verdict.status === 'denied' ? undefined : this.send(terms, verdict, forecast?.strategy, onEnd);
  }

  send(
    terms: OrderTerms,
    verdict: Verdict,
    strategy: string | undefined,
    onEnd: WorkingOrder['onEnd'],
  ): WorkingOrder {
    const id = String(++this.#ordersSent);
    const order = { id, terms, addsRisk: !verdict.reduces, onEnd, fills: [], filled: 0, isLive: true };
    this.risk.reserve(id, this.#board.get(terms.marketId)!.market, terms, verdict, this.#nowMs);
    this.risk.attribute(terms.marketId, strategy);
    this.#working.set(id, order);
    this.#venue.submit(id, terms, this.#nowMs);
    return order;
  }

  later(delayMs: number, run: () => void): void {
    const atMs = this.#nowMs + delayMs;
    this.#timers.splice(this.#timers.findLastIndex((timer) => timer.atMs <= atMs) + 1, 0, { atMs, run });
  }

  noteDenials(denials: readonly { readonly code: string }[]): void {
    for (const { code } of denials) this.denials.set(code, (this.denials.get(code) ?? 0) + 1);
  }

  cancel({ id }: WorkingOrder): void {
    this.#venue.cancel(id, this.#nowMs);
  }

  /** With no more prices to come, nothing can fill. Open positions stay at their marks. */
  close(): void {
    this.advanceTo(this.#nowMs + 1);
    for (const { marketId } of this.risk.positions()) this.mark(this.#board.get(marketId)!);
    this.#watchLosses();
    this.locked.change(this.#nowMs, 0);
  }

  #moveClock(nowMs: number): void {
    this.#nowMs = nowMs;
    if (nowMs < this.#dayEndsAtMs) return;
    this.#dayEndsAtMs = (Math.floor(nowMs / DAY_MS) + 1) * DAY_MS;
    this.#watchLosses();
  }

  /** On a desk a person decides when to resume. Here a day's loss stops that day, and a drawdown stops the rest. */
  #watchLosses(): void {
    const equity = this.risk.equity();
    this.#hasEquityMoved = false;
    this.curve.note(this.#nowMs, equity);
    this.#losses.observe(equity, this.#nowMs);
    for (const breach of this.#losses.breaches()) {
      const untilMs = breach.code === 'DRAWDOWN' ? Infinity : this.#dayEndsAtMs;
      if (untilMs <= this.#haltedUntilMs) continue;
      this.#haltedUntilMs = untilMs;
      this.halts.push({ ...breach, atMs: this.#nowMs });
      for (const order of this.#working.values()) if (order.addsRisk) this.cancel(order);
    }
  }

  #book(reports: readonly OrderReport[]): void {
    for (const report of reports) {
      if (report.kind === 'accepted') continue;
      const order = this.#working.get(report.orderId)!;
      if (report.kind === 'fill') this.#fill(order, report.fill);
      if (report.kind === 'fill' && order.filled < order.terms.size) continue;
      this.risk.release(order.id);
      this.#working.delete(order.id);
      order.isLive = false;
      order.onEnd?.(order);
    }
  }

  #fill(order: WorkingOrder, fill: Fill): void {
    const listing = this.#board.get(fill.marketId)!;
    order.filled += fill.size;
    order.fills.push(fill);
    this.fills.push(fill);
    this.eventByMarket.set(fill.marketId, listing.market.eventId);
    this.#note(listing.market, this.risk.fill(fill, listing));
  }

  #note({ eventId }: Market, { cashChange, closings }: Booking): void {
    this.cashByEvent.set(eventId, (this.cashByEvent.get(eventId) ?? 0) + cashChange);
    this.locked.change(this.#nowMs, closings.reduce((sum, { profit }) => sum + profit, 0) - cashChange);
    this.#hasEquityMoved = true;
  }
}
