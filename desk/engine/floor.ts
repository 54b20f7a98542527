import { Refusal } from '#base/errors.ts';
import type { Cash } from '#base/money/index.ts';
import { PaperTrading } from '#connectors/paper/trading.ts';
import type { TradingVenue } from '#connectors/venue/trading.ts';
import { MarketBoard } from '#markets/board.ts';
import type { MarketEvent } from '#markets/events.ts';
import { rests } from '#markets/order.ts';
import { venueOf, type Venue } from '#markets/venues.ts';
import { reasonToJson, type Denial, type RiskState } from '#risk/index.ts';
import type { StoredDesk } from '../desks/desk.ts';
import { BasketKeeper } from './baskets/basket-keeper.ts';
import { OpenBaskets } from './baskets/open-baskets.ts';
import { Batch } from './batch.ts';
import { BetClerk } from './bet-clerk.ts';
import { Blotter } from './blotter.ts';
import { Bookkeeper } from './bookkeeper.ts';
import type { DeskOrder } from './desk-order.ts';
import { Gatekeeper, type Covers } from './gatekeeper.ts';
import { LossGuard } from './loss-guard.ts';
import { AUTHOR_STOPPED } from './mail.ts';
import { MarketRecorder } from './market-recorder.ts';
import type { Restored } from './restore.ts';

/** Settled markets stay on the board for a while, so that a late proposal is told why it is denied. */
const SETTLED_KEPT_MAX = 1_000;

/** A desk in memory: its books, portfolio and orders, moved on by market events and venues' reports. */
export class Floor {
  readonly board = new MarketBoard();
  readonly risk: RiskState;
  readonly bookkeeper: Bookkeeper;
  readonly bets: BetClerk;
  readonly blotter: Blotter;
  readonly gatekeeper: Gatekeeper;
  readonly openBaskets: OpenBaskets;
  readonly baskets: BasketKeeper;
  readonly losses: LossGuard;
  readonly recorder = new MarketRecorder();
  readonly paper: PaperTrading;
  /** Only a live desk has this, and it never uses the paper venue. */
  readonly accounts: Map<Venue, TradingVenue> | undefined;
  batch = new Batch();
  readonly #settled: string[] = [];
  #sampledEquity: Cash | undefined;
  #lastEventAtMs: number | undefined;
  #funded: readonly string[] | undefined;

  constructor({ desk, risk, waiting, baskets, bets }: Restored) {
    const batch = (): Batch => this.batch;
    const isLive = desk.mode === 'live';
    this.risk = risk;
    this.accounts = isLive ? new Map() : undefined;
    this.losses = new LossGuard(desk, desk.lossWatch ?? undefined);
    this.bookkeeper = new Bookkeeper(risk, this.board, batch, isLive);
    this.bets = new BetClerk(risk.bets, batch, bets);
    this.blotter = new Blotter(risk, this.bookkeeper, batch);
    this.openBaskets = new OpenBaskets(baskets);
    this.gatekeeper = new Gatekeeper(risk, this.board, waiting, this.openBaskets, this.bets);
    this.baskets = new BasketKeeper(this, this.openBaskets);
    this.paper = new PaperTrading(this.board, (report) =>
      this.blotter.book(report, this.blotter.find(report.kind === 'fill' ? report.fill : report)),
    );
  }

  venueFor(marketId: string): TradingVenue | undefined {
    return this.accounts ? this.accounts.get(venueOf(marketId)!) : this.paper;
  }

  /** The markets with a position, an order, a request, a provisional fill, a basket or a bet. */
  marketsAtStake(): string[] {
    const orders = [...this.blotter.working(), ...this.gatekeeper.waiting.values()].map(({ terms }) => terms);
    const provisional = [...this.bookkeeper.provisional()].map(({ market }) => market);
    const held = [...this.risk.positions(), ...orders].map(({ marketId }) => marketId);
    return [...held, ...provisional, ...this.openBaskets.marketIds(), ...this.risk.bets.marketIds()];
  }

  /** For an event that was played before a restart: it rebuilds the books, and books nothing again. */
  recall(event: MarketEvent): void {
    if (event.kind === 'news') return;
    const listing = this.board.apply(event);
    if (!listing) return;
    this.recorder.note(event, listing);
    if (event.kind === 'settled') this.#retire(event.marketId);
  }

  /** Takes up the stored orders. A successor never sends to a real venue: it can only ask what became of them. */
  resume({ working, provisional }: Restored, nowMs: number): void {
    this.paper.advanceTo(nowMs);
    for (const order of working) {
      this.blotter.add(order);
      if (!this.accounts) {
        void this.paper.send(order, order);
        if (order.cancelReason !== null) void this.paper.cancel(order);
      } else if (order.state === 'sending' || order.state === 'cancelling') {
        this.blotter.book(
          { kind: 'unknown', orderId: order.id, reason: 'Its engine stopped before the venue answered.' },
          order,
        );
      }
    }
    for (const fill of provisional)
      this.bookkeeper.expect(
        fill,
        working.some(({ id }) => id === fill.orderId),
      );
    this.baskets.resume();
  }

  play(event: MarketEvent): void {
    const { batch } = this;
    // Losses are judged between moments, never between the events of one, and so alike at any speed.
    if (event.atMs !== this.#lastEventAtMs) this.advanceTo(event.atMs);
    this.#lastEventAtMs = event.atMs;
    if (event.kind === 'news') return this.recorder.noteNews(event, batch);
    const listing = this.board.apply(event);
    if (!listing) return;
    this.recorder.note(event, listing);
    this.paper.observe(event);

    if (listing.status === 'settled' || listing.status === 'closed') {
      const denial = reasonToJson({ code: 'MARKET_NOT_OPEN', status: listing.status });
      this.gatekeeper.dropAll(denial, batch, ({ terms }) => terms.marketId === event.marketId);
      this.baskets.dropWaiting(denial, ({ marketId }) => marketId === event.marketId);
    }
    if (event.kind !== 'settled') return batch.notePositions(this.risk.observe(listing));
    this.bookkeeper.settle(listing, event);
    this.bets.settle(event.marketId, event);
    this.#retire(event.marketId);
  }

  advanceTo(nowMs: number): void {
    if (this.#lastEventAtMs !== undefined) this.losses.observe(this.risk.equity(), this.#lastEventAtMs);
    this.paper.advanceTo(nowMs);
    this.losses.observe(this.risk.equity(), nowMs);
  }

  /** Fixes each accepted order's identity at its venue, so that the commit stores it before anything leaves. */
  async prepareOrders(): Promise<void> {
    for (const order of this.batch.toSend) {
      const { market } = this.board.get(order.terms.marketId)!;
      try {
        Object.assign(order, await this.venueFor(market.id)!.prepare({ ...order, market }));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.blotter.book({ kind: 'refused', orderId: order.id, reason: error.message }, order);
      }
    }
  }

  /** Only for orders that this engine has just committed as `sending`. */
  send(orders: readonly DeskOrder[]): void {
    for (const order of orders.filter(({ state }) => state === 'sending')) {
      this.blotter.add(order);
      void this.venueFor(order.terms.marketId)!.send(order);
    }
  }

  cancel(order: DeskOrder, reason: string): void {
    if (this.blotter.wantCancelled(order, reason)) void this.venueFor(order.terms.marketId)?.cancel(order);
  }

  halt(): void {
    const denial = reasonToJson({ code: 'DESK_HALTED' });
    this.gatekeeper.dropAll(denial, this.batch);
    this.baskets.stopAll(denial);
    for (const order of this.blotter.working()) this.cancel(order, 'The desk was halted.');
  }

  /** An order that was accepted earlier must not add risk once that has been forbidden. */
  stopNewRisk(why: Denial, covers: Covers = () => true): void {
    const denial = reasonToJson(why);
    this.gatekeeper.dropAll(
      denial,
      this.batch,
      ({ terms, forecast, author, verdicts }) =>
        !verdicts[0]!.reduces &&
        covers({ marketId: terms.marketId, strategy: forecast?.strategy ?? null, author }),
    );
    this.baskets.dropWaiting(denial, covers);
    for (const order of this.blotter.working()) {
      const basket = this.openBaskets.get(order.basketId ?? '');
      // Cancelling a hedge would leave more risk than it saves. Until then, a fill in one leg commits to them all.
      const isCovered = basket
        ? !basket.isCommitted && basket.stakes.some(covers)
        : !order.reduces && covers({ ...order, marketId: order.terms.marketId });
      if (isCovered) this.cancel(order, denial.message);
    }
  }

  pause({ markets, strategies }: StoredDesk['paused']): void {
    this.stopNewRisk({ code: 'MARKET_PAUSED' }, ({ marketId }) => markets.includes(marketId));
    for (const strategy of strategies)
      this.stopNewRisk({ code: 'STRATEGY_PAUSED', strategy }, (stake) => stake.strategy === strategy);
  }

  /** Nobody would reprice them. Its exits stay, and its baskets are the engine's. */
  cancelRestingEntriesOf(agentId: string): void {
    this.gatekeeper.dropAll(
      AUTHOR_STOPPED,
      this.batch,
      ({ author, terms, verdicts }) => author.id === agentId && rests(terms.type) && !verdicts[0]!.reduces,
    );
    for (const order of this.blotter.working()) {
      if (order.author.id === agentId && rests(order.terms.type) && !order.reduces && !order.basketId)
        this.cancel(order, AUTHOR_STOPPED.message);
    }
  }

  /** Takes back what agents have open for a strategy that has lost its capital, even while the engine was down. */
  fund(strategies: StoredDesk['strategies']): void {
    const funded = strategies.map(({ name }) => name);
    const hasLostNone = this.#funded?.every((name) => funded.includes(name));
    this.#funded = funded;
    if (hasLostNone) return;
    const inUse = [
      ...[...this.blotter.working()].map(({ strategy }) => strategy),
      ...[...this.gatekeeper.waiting.values()].map(({ forecast }) => forecast?.strategy),
      ...this.openBaskets.withStatus('awaiting_approval').map(({ row }) => row.strategy),
    ];
    for (const strategy of new Set(inUse)) {
      if (!strategy || funded.includes(strategy)) continue;
      this.stopNewRisk(
        { code: 'STRATEGY_IN_SHADOW', strategy },
        (stake) => stake.strategy === strategy && stake.author.kind !== 'person',
      );
    }
  }

  /** With no more prices to come, nothing can fill. */
  closeDown(): void {
    const denial = reasonToJson({ code: 'FEED_DEAD' });
    this.gatekeeper.dropAll(denial, this.batch);
    this.baskets.stopAll(denial);
    this.paper.endAll('the feed ended');
  }

  /** Adds prices and equity to the batch, with wakes for the agents that they concern. */
  flushPrices(nowMs: number): void {
    const due = new Set(this.recorder.flush(this.batch, nowMs));
    for (const { terms } of [...this.gatekeeper.waiting.values(), ...this.blotter.working()]) {
      if (due.delete(terms.marketId)) this.batch.wake('trader', 'price-move', `market:${terms.marketId}`);
    }
    const equity = this.risk.equity();
    if (equity !== this.#sampledEquity) this.batch.equitySamples.push({ at: new Date(nowMs), equity });
    this.#sampledEquity = equity;
  }

  #retire(marketId: string): void {
    if (this.#settled.push(marketId) > SETTLED_KEPT_MAX) this.board.forget(this.#settled.shift()!);
  }
}
