import { z } from 'zod';
import { newId } from '#base/ids.ts';
import { formatPrice, valueOf, type Price } from '#base/money/index.ts';
import type { VenueFill } from '#connectors/venue/trading.ts';
import type { Listing, MarketBoard } from '#markets/board.ts';
import type { ResultSource } from '#markets/market.ts';
import { isWorking } from '#markets/order-states.ts';
import { mirrorPrice } from '#markets/order.ts';
import { accounts, type RiskState } from '#risk/index.ts';
import { settlementSchema } from '../ledger/actions.ts';
import { fillSchema } from '../orders/actions.ts';
import type { Batch, FillRow } from './batch.ts';
import type { DeskOrder } from './desk-order.ts';

export interface MarketResult {
  readonly payout: Price;
  readonly source: ResultSource;
  readonly atMs: number;
}

const actionByStatus = {
  provisional: 'fills.expect',
  confirmed: 'fills.book',
  voided: 'fills.void',
} as const;

/** Restates a fill as its order was placed: on one book, a sale of YES at p is a purchase of NO at 1 − p. */
function rowOfFill(fill: VenueFill, order: DeskOrder | undefined): FillRow {
  const { outcome, side } = order?.terms ?? fill;
  const price = mirrorPrice(outcome, mirrorPrice(fill.outcome, fill.price));
  const { key, size, fee, liquidity, status } = fill;
  const names = { id: newId(), key, orderId: order?.id ?? null, market: fill.marketId };
  return { ...names, outcome, side, price, size, fee, liquidity, status, at: new Date(fill.atMs) };
}

/**
 * Books fills and settlements. A provisional fill is only reserved, and enters the ledger when it is confirmed.
 * So it cannot be sold, it counts as filled or not, whichever is worse, and voiding it undoes nothing.
 */
export class Bookkeeper {
  readonly #risk: RiskState;
  readonly #board: MarketBoard;
  readonly #batch: () => Batch;
  readonly #venuePays: boolean;
  readonly #provisional = new Map<string, FillRow>();
  readonly #results = new WeakMap<Listing, MarketResult>();

  /** Where a real venue pays, winnings are owed until its own figures show them as cash. */
  constructor(risk: RiskState, board: MarketBoard, batch: () => Batch, venuePays: boolean) {
    this.#risk = risk;
    this.#board = board;
    this.#batch = batch;
    this.#venuePays = venuePays;
  }

  provisional(): Iterable<FillRow> {
    return this.#provisional.values();
  }

  /** A working order's own reservation covers its provisional fills. Any other needs one of its own. */
  expect(row: FillRow, isCovered: boolean): void {
    this.#provisional.set(row.key, row);
    const terms = { ...row, marketId: row.market, type: 'ioc' } as const;
    if (!isCovered) this.#risk.hold(row.id, this.#board.get(row.market)!.market, terms);
  }

  reserveAgain({ id, terms }: DeskOrder): void {
    this.#risk.hold(id, this.#board.get(terms.marketId)!.market, terms);
  }

  /** Gives whether it was news. The caller has left out the fills that were already final. */
  fill(fill: VenueFill, order: DeskOrder | undefined): boolean {
    const expected = this.#provisional.get(fill.key);
    if (expected && fill.status === 'provisional') return false;
    const row = { ...rowOfFill(fill, order), ...(expected && { id: expected.id }) };
    if (expected) {
      this.#provisional.delete(fill.key);
      this.#risk.release(row.id);
    }
    if (order) {
      order.provisional -= expected?.size ?? 0;
      order[fill.status === 'confirmed' ? 'filled' : fill.status] += row.size;
    }

    const batch = this.#batch();
    const subject = `fill:${row.id}`;
    batch.fills.set(row.key, row);
    batch.record(actionByStatus[row.status], {
      subject,
      cause: order && `order:${order.id}`,
      data: z.encode(fillSchema, row),
    });
    if (row.status === 'provisional') this.expect(row, order !== undefined && isWorking(order.state));
    if (row.status === 'confirmed') this.#confirm(row, order, subject);
    return true;
  }

  /** Settling again books only what has come to light since. */
  settle(listing: Listing, result: MarketResult): void {
    this.#results.set(listing, result);
    const { market } = listing;
    const { payout, source } = result;
    const batch = this.#batch();
    const { postings, positions, closings, cashChange } = this.#risk.settle(market, payout);
    if (closings.length === 0) return;

    const at = new Date(result.atMs);
    const owed = this.#venuePays ? this.#risk.awaitPayment(market, cashChange) : [];
    const ids = closings.map(newId);
    batch.journal.push({ cause: `settlement:${ids[0]}`, at, postings: [...postings, ...owed] });
    batch.notePositions(positions);
    const subject = `market:${market.id}`;
    batch.record('markets.settle', { subject, data: { payout: formatPrice(payout), source } });
    for (const [index, { marketId, ...closing }] of closings.entries()) {
      const settlement = { ...closing, id: ids[index]!, market: marketId, payout, resultSource: source, at };
      const data = z.encode(settlementSchema, settlement);
      batch.settlements.push(settlement);
      batch.record('settlements.book', { subject: `settlement:${settlement.id}`, cause: subject, data });
      batch.wake('risk', 'settlement', `settlement:${settlement.id}`);
    }
  }

  #confirm(row: FillRow, order: DeskOrder | undefined, subject: string): void {
    const listing = this.#board.get(row.market)!;
    const sequence = order ? ++order.fillCount : 1;
    const fill = {
      ...row,
      sequence,
      orderId: row.orderId ?? row.id,
      marketId: row.market,
      atMs: row.at.getTime(),
    };
    const { postings, positions, oversold } = this.#risk.fill(fill, listing);
    const batch = this.#batch();
    batch.journal.push({ cause: subject, at: row.at, postings });
    batch.notePositions(positions);
    batch.wake('risk', 'fill', subject);
    // A fill can come to light after its market has settled.
    const result = this.#results.get(listing);
    if (!result) return;
    this.settle(listing, result);
    if (oversold > 0) this.#takeBackPayout(listing, { ...row, size: oversold }, result);
  }

  /** The shares of a sale that comes to light late were settled as if still held. They fetched its price instead. */
  #takeBackPayout({ market }: Listing, sold: FillRow, { payout }: MarketResult): void {
    const proceeds = valueOf(sold.size, sold.price, 'down');
    const paid = valueOf(sold.size, mirrorPrice(sold.outcome, payout), 'down');
    const cash = this.#risk.moveCash(market.venue, -paid, accounts.realised);
    const postings = [
      ...cash.filter(({ account }) => account !== accounts.realised),
      { account: accounts.unexplained, amount: proceeds },
      { account: accounts.realised, amount: paid - proceeds },
    ].filter(({ amount }) => amount !== 0);
    this.#batch().journal.push({ cause: `late-sale:${sold.id}`, at: sold.at, postings });
  }
}
