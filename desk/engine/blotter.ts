import assert from 'node:assert/strict';
import { z } from 'zod';
import { newId } from '#base/ids.ts';
import { formatPrice } from '#base/money/index.ts';
import type { PaperVenue } from '#connectors/paper/venue.ts';
import type { Listing, MarketBoard } from '#markets/board.ts';
import type { SettledEvent } from '#markets/events.ts';
import { isWorking, nextOrderState, type OrderChange } from '#markets/order-states.ts';
import type { Fill, OrderReport } from '#markets/order.ts';
import type { RiskState } from '#risk/index.ts';
import { settlementSchema } from '../ledger/actions.ts';
import { fillSchema } from '../orders/actions.ts';
import type { Batch, DeskOrder } from './batch.ts';

/** The working orders, and the booking of whatever the venue says of them. */
export class Blotter {
  readonly #risk: RiskState;
  readonly #board: MarketBoard;
  readonly #venue: PaperVenue;
  readonly #working = new Map<string, DeskOrder>();

  constructor(risk: RiskState, board: MarketBoard, venue: PaperVenue) {
    this.#risk = risk;
    this.#board = board;
    this.#venue = venue;
  }

  working(): Iterable<DeskOrder> {
    return this.#working.values();
  }

  /** Only for an order whose row is committed. After a restart this rebuilds the paper venue. */
  send(order: DeskOrder, nowMs: number): void {
    this.#working.set(order.id, order);
    this.#venue.submit(order.id, order.terms, nowMs, order);
    if (order.state === 'cancelling') this.#venue.cancel(order.id, nowMs);
  }

  cancel(orderId: string, reason: string, batch: Batch, nowMs: number): void {
    const order = this.#working.get(orderId);
    if (!order || order.state === 'cancelling') return;
    this.#venue.cancel(orderId, nowMs);
    this.#move(order, 'cancelAsked', batch, reason);
  }

  book(reports: readonly OrderReport[], batch: Batch): void {
    for (const report of reports) {
      const order = this.#working.get(report.orderId);
      assert(order, 'the paper venue reports only on working orders');
      if (report.kind === 'fill') this.#fill(order, report.fill, batch);
      else if (report.kind === 'accepted') this.#move(order, 'accepted', batch);
      else this.#move(order, report.kind, batch, order.statusReason ?? report.reason);
    }
  }

  settle({ market }: Listing, { payout, source, atMs }: SettledEvent, batch: Batch): void {
    const { postings, positions, closings } = this.#risk.settle(market, payout);
    const [at, cause] = [new Date(atMs), `market:${market.id}`];
    batch.journal.push({ cause, at, postings });
    batch.notePositions(positions);
    if (closings.length > 0)
      batch.record('markets.settle', { subject: cause, data: { payout: formatPrice(payout), source } });

    for (const { marketId, ...closing } of closings) {
      const settlement = { ...closing, id: newId(), market: marketId, payout, resultSource: source, at };
      batch.settlements.push(settlement);
      batch.record('settlements.book', {
        subject: `settlement:${settlement.id}`,
        cause,
        data: z.encode(settlementSchema, settlement),
      });
      batch.wake('risk', 'settlement', `settlement:${settlement.id}`);
    }
  }

  #fill(order: DeskOrder, fill: Fill, batch: Batch): void {
    assert.equal(fill.sequence, order.fillCount + 1, 'no fill is lost or repeated');
    const { postings, positions } = this.#risk.fill(fill, this.#board.get(fill.marketId)!);
    const { marketId, atMs, ...fields } = fill;
    const row = { ...fields, id: newId(), market: marketId, at: new Date(atMs) };
    const subject = `fill:${row.id}`;
    batch.fills.push(row);
    batch.journal.push({ cause: subject, at: row.at, postings });
    batch.notePositions(positions);
    batch.record('fills.book', { subject, cause: `order:${order.id}`, data: z.encode(fillSchema, row) });
    batch.wake('risk', 'fill', subject);

    order.filled += fill.size;
    order.fillCount++;
    batch.orders.add(order);
    this.#move(order, order.filled >= order.terms.size ? 'filled' : 'partFilled', batch);
  }

  #move(order: DeskOrder, change: OrderChange, batch: Batch, reason: string | null = null): void {
    const state = nextOrderState(order.state, change);
    if (state === order.state) return;
    batch.record('orders.update', {
      subject: `order:${order.id}`,
      cause: `proposal:${order.proposalId}`,
      data: { from: order.state, to: state, reason },
    });
    order.state = state;
    order.statusReason = reason;
    batch.orders.add(order);
    if (isWorking(state)) return;
    this.#risk.release(order.id);
    this.#working.delete(order.id);
  }
}
