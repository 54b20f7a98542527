import type { Size } from '#base/money/index.ts';
import type { MarketBoard } from '#markets/board.ts';
import type { MarketEvent } from '#markets/events.ts';
import type { OrderReport } from '#markets/order.ts';
import type { Prepared, SentOrder, TradingVenue, VenueReport } from '../venue/trading.ts';
import type { Progress } from './order.ts';
import { PaperVenue } from './venue.ts';

/** The paper venue behind the interface of the real ones. It reports at once, as its clock is moved. */
export class PaperTrading implements TradingVenue {
  readonly #venue: PaperVenue;
  readonly #report: (report: VenueReport) => void;
  readonly #working = new Map<string, { readonly size: Size; matched: Size }>();
  #nowMs = 0;

  constructor(board: Pick<MarketBoard, 'get'>, report: (report: VenueReport) => void) {
    this.#venue = new PaperVenue(board);
    this.#report = report;
  }

  get nextDueMs(): number {
    return this.#venue.nextDueMs;
  }

  holdOn(): undefined {}

  admit(): boolean {
    return true;
  }

  prepare(): Promise<Prepared> {
    return Promise.resolve({});
  }

  /** It keeps no records, so after a restart each open order is sent again, with how far it had got. */
  send({ id, terms }: SentOrder, progress?: Progress): Promise<void> {
    this.#venue.submit(id, terms, this.#nowMs, progress);
    this.#working.set(id, { size: terms.size, matched: progress?.filled ?? 0 });
    return Promise.resolve();
  }

  cancel({ id }: SentOrder): Promise<void> {
    this.#venue.cancel(id, this.#nowMs);
    return Promise.resolve();
  }

  /** Nothing that it reports is ever lost, so there is nothing to add. */
  inquire(): Promise<void> {
    return Promise.resolve();
  }

  advanceTo(nowMs: number): void {
    this.#nowMs = nowMs;
    this.#pass(this.#venue.advanceTo(nowMs));
  }

  /** After the board has applied the event. */
  observe(event: MarketEvent): void {
    this.#pass(this.#venue.observe(event));
  }

  endAll(reason: string): void {
    this.#pass(this.#venue.endAll(this.#nowMs, reason));
  }

  #pass(reports: readonly OrderReport[]): void {
    for (const report of reports) {
      const { orderId } = report;
      const order = this.#working.get(orderId)!;
      if (report.kind === 'accepted') {
        this.#report({ kind: 'order', orderId, state: 'open', matched: order.matched });
      } else if (report.kind === 'fill') {
        const { sequence, ...fill } = report.fill;
        order.matched += fill.size;
        this.#report({ kind: 'fill', fill: { ...fill, key: `${orderId}:${sequence}`, status: 'confirmed' } });
        if (order.matched >= order.size)
          this.#end({ kind: 'order', orderId, state: 'filled', matched: order.matched });
      } else if (report.kind === 'rejected') {
        this.#end({ kind: 'refused', orderId, reason: report.reason });
      } else {
        this.#end({
          kind: 'order',
          orderId,
          state: report.kind,
          matched: order.matched,
          reason: report.reason,
        });
      }
    }
  }

  #end(report: VenueReport & { orderId: string }): void {
    this.#working.delete(report.orderId);
    this.#report(report);
  }
}
