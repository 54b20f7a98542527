import type { Cash } from '#base/money/index.ts';
import { PaperVenue } from '#connectors/paper/venue.ts';
import { MarketBoard } from '#markets/board.ts';
import type { MarketEvent } from '#markets/events.ts';
import { reasonToJson, type RiskState } from '#risk/index.ts';
import { Batch } from './batch.ts';
import { Blotter } from './blotter.ts';
import { Gatekeeper } from './gatekeeper.ts';
import { LossGuard } from './loss-guard.ts';
import { MarketRecorder } from './market-recorder.ts';
import type { Restored } from './restore.ts';

/** Settled markets stay on the board for a while, so that a late proposal is told why it is denied. */
const SETTLED_KEPT_MAX = 1_000;

/** A desk in memory: its books, portfolio and orders, moved on by market events. It does no I/O. */
export class Floor {
  readonly risk: RiskState;
  readonly blotter: Blotter;
  readonly gatekeeper: Gatekeeper;
  readonly losses: LossGuard;
  readonly recorder = new MarketRecorder();
  batch = new Batch();
  readonly #board = new MarketBoard();
  readonly #venue = new PaperVenue(this.#board);
  readonly #settled: string[] = [];
  #sampledEquity: Cash | undefined;
  #lastEventAtMs: number | undefined;

  constructor({ desk, risk, waiting }: Restored) {
    this.losses = new LossGuard(desk, desk.lossWatch ?? undefined);
    this.risk = risk;
    this.blotter = new Blotter(risk, this.#board, this.#venue);
    this.gatekeeper = new Gatekeeper(risk, this.#board, waiting);
  }

  get nextDueMs(): number {
    return this.#venue.nextDueMs;
  }

  /** For an event that was played before a restart: it rebuilds the books, and books nothing again. */
  recall(event: MarketEvent): void {
    if (event.kind === 'news') return;
    const listing = this.#board.apply(event);
    if (!listing) return;
    this.recorder.note(event, listing);
    if (event.kind === 'settled') this.#retire(event.marketId);
  }

  play(event: MarketEvent): void {
    const { batch } = this;
    // Losses are judged between moments, never between the events of one, and so alike at any speed.
    if (event.atMs !== this.#lastEventAtMs) this.advanceTo(event.atMs);
    this.#lastEventAtMs = event.atMs;
    if (event.kind === 'news') return this.recorder.noteNews(event, batch);
    const listing = this.#board.apply(event);
    if (!listing) return;
    this.recorder.note(event, listing);
    this.blotter.book(this.#venue.observe(event), batch);

    if (listing.status === 'settled' || listing.status === 'closed') {
      this.gatekeeper.dropAll(
        reasonToJson({ code: 'MARKET_NOT_OPEN', status: listing.status }),
        batch,
        event.marketId,
      );
    }
    if (event.kind !== 'settled') return batch.notePositions(this.risk.observe(listing));
    this.blotter.settle(listing, event, batch);
    this.#retire(event.marketId);
  }

  advanceTo(nowMs: number): void {
    if (this.#lastEventAtMs !== undefined) this.losses.observe(this.risk.equity(), this.#lastEventAtMs);
    this.blotter.book(this.#venue.advanceTo(nowMs), this.batch);
    this.losses.observe(this.risk.equity(), nowMs);
  }

  halt(nowMs: number): void {
    this.gatekeeper.dropAll(reasonToJson({ code: 'DESK_HALTED' }), this.batch);
    for (const { id } of this.blotter.working())
      this.blotter.cancel(id, 'The desk was halted.', this.batch, nowMs);
  }

  /** An order that was accepted earlier must not add risk once the desk may only reduce. */
  stopNewRisk(nowMs: number): void {
    this.gatekeeper.dropAll(reasonToJson({ code: 'DESK_REDUCE_ONLY' }), this.batch);
    for (const { id, reduces } of this.blotter.working()) {
      if (!reduces) this.blotter.cancel(id, 'The desk may only reduce.', this.batch, nowMs);
    }
  }

  /** With no more prices to come, nothing can fill. */
  closeDown(nowMs: number): void {
    this.gatekeeper.dropAll(reasonToJson({ code: 'FEED_DEAD' }), this.batch);
    this.blotter.book(this.#venue.endAll(nowMs, 'the feed ended'), this.batch);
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
    if (this.#settled.push(marketId) > SETTLED_KEPT_MAX) this.#board.forget(this.#settled.shift()!);
  }
}
