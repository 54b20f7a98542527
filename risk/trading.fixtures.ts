import * as fc from 'fast-check';
import { CENT, ONE } from '#base/money/index.ts';
import { PaperVenue } from '#connectors/paper/venue.ts';
import { standardFees } from '#markets/fees.ts';
import { isWorking, nextOrderState } from '#markets/order-states.ts';
import { rests } from '#markets/order.ts';
import { uniformGrid } from '#markets/price-grid.ts';
import { HOUR_MS, TestDesk, units } from './desk.fixtures.ts';
import { defaultLimits, RiskState } from './index.ts';

export const BANKROLL = units(1_000);
/** Tight enough that a short run meets every one of them. */
export const limits = { ...defaultLimits, venueLoss: 130_000, deskLoss: 190_000, approvalPerDesk: 40_000 };

const final = { eventId: 'final', exclusive: true };
const marketTerms = {
  'kalshi:A': { ...final, fees: standardFees.kalshi },
  'kalshi:B': { ...final, fees: { ...standardFees.kalshi, makerRate: 17_500, cashStep: CENT } },
  'kalshi:C': { fees: standardFees.kalshi },
  'polymarket:A': { ...final, fees: standardFees.polymarket },
  'polymarket:B': { ...final, fees: { ...standardFees.polymarket, exponent: 2 } },
  'polymarket:C': { fees: standardFees.polymarket },
};

const marketId = fc.constantFrom(...Object.keys(marketTerms));
const price = fc.integer({ min: 200, max: 800 }).map((ticks) => ticks * 1_000);
const size = fc.integer({ min: 1, max: 12_000 }).map((steps) => steps * CENT);
const step = (weight, kind, fields) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(kind), ...fields }),
});

export const anyStep = fc.oneof(
  step(30, 'propose', {
    marketId,
    price,
    size,
    side: fc.constantFrom('buy', 'buy', 'sell'),
    outcome: fc.constantFrom('yes', 'no'),
    type: fc.constantFrom('ioc', 'fok', 'rest', 'rest', 'post-only'),
  }),
  step(12, 'approve', { pick: fc.nat() }),
  step(4, 'cancel', { pick: fc.nat() }),
  step(10, 'quote', { marketId, price, size }),
  step(10, 'trade', { marketId, price, size, restingSide: fc.constantFrom('bid', 'ask') }),
  step(12, 'wait', { ms: fc.constantFrom(250, 250, 250, 7 * HOUR_MS) }),
  step(1, 'settle', { marketId, payout: fc.constantFrom(0, ONE, 333_333) }),
);

/** The gate and the paper venue wired as an engine wires them, with the rows that it would store. */
export class TradingDesk extends TestDesk {
  readonly venue = new PaperVenue(this.board);
  readonly rows = new Map();
  readonly positionRows = new Map();
  readonly ledger = new Map([
    ['cash:kalshi', units(110)],
    ['cash:polymarket', units(250)],
  ]);
  fillCount = 0;

  constructor() {
    super(0);
    this.risk.deposit('kalshi', units(110));
    this.risk.deposit('polymarket', units(250));
    for (const [id, known] of Object.entries(marketTerms))
      this.list(id, { ...known, grid: uniformGrid(1_000) });
  }

  get markets() {
    return [...this.board.listings()].map(({ market }) => market);
  }

  restored() {
    const cash = { kalshi: this.ledger.get('cash:kalshi'), polymarket: this.ledger.get('cash:polymarket') };
    const positions = [...this.positionRows.values()].filter((position) => position.size > 0);
    const stored = { cash, positions, orders: [...this.rows.values()].toReversed(), markets: this.markets };
    return new RiskState(JSON.parse(JSON.stringify(stored)));
  }

  /** Gives the verdict, if the step asked for one. */
  take({ kind, pick, ...rest }) {
    const choose = (wanted) => {
      const rows = [...this.rows.values()].filter(({ state }) => wanted(state));
      return rows[pick % rows.length];
    };
    if (kind === 'propose') {
      const expiresAtMs = rests(rest.type) ? this.nowMs + 20 * HOUR_MS : undefined;
      return this.#propose(`order-${this.rows.size}`, { ...rest, expiresAtMs }, false);
    }
    if (kind === 'approve') {
      const row = choose((state) => state === 'awaiting_approval');
      if (!row) return undefined;
      this.#end(row, 'rejected');
      return this.#propose(row.id, row.terms, true);
    }
    if (kind === 'cancel') {
      const row = choose((state) => state === 'awaiting_approval' || isWorking(state));
      if (row && !this.venue.cancel(row.id, this.nowMs)) this.#end(row, 'rejected');
    }
    if (kind === 'wait') this.#book(this.venue.advanceTo((this.nowMs += rest.ms)));
    if (kind === 'trade') this.#feed({ kind, ...rest });
    if (kind === 'settle') this.#feed({ kind: 'settled', ...rest });
    if (kind === 'quote') {
      // Many thin levels, so that an order is rounded on many fills.
      const ladder = (direction) =>
        Array.from({ length: 30 }, (_, index) => [
          rest.price + direction * (index + 1) * 1_000,
          7_777 + Math.floor(rest.size / 25),
        ]);
      this.#feed({
        kind: 'snapshot',
        marketId: rest.marketId,
        bids: ladder(-1),
        asks: ladder(1),
        sampled: false,
      });
    }
    return undefined;
  }

  #propose(id, terms, approved) {
    const verdict = this.judge(terms, { approved, limits, bankroll: BANKROLL });
    if (verdict.status === 'denied') return verdict;
    this.risk.reserve(id, this.listing(terms.marketId).market, terms, verdict, this.nowMs);
    const state = verdict.status === 'accepted' ? 'sending' : verdict.status;
    const { unapprovedRisk, reduces } = verdict;
    this.rows.set(id, {
      id,
      terms,
      state,
      atMs: this.nowMs,
      unapprovedRisk,
      reduces,
      filled: 0,
      fillCount: 0,
    });
    if (state === 'sending') this.venue.submit(id, terms, this.nowMs);
    return verdict;
  }

  #feed(partial) {
    const event = { atMs: this.nowMs, ...partial };
    const listing = this.board.apply(event);
    if (!listing) return;
    this.#store({ positions: this.risk.observe(listing) });
    this.#book(this.venue.observe(event));
    if (event.kind !== 'settled') return;
    const settlement = this.risk.settle(listing.market, event.payout);
    this.#store(settlement);
    for (const id of settlement.releasedOrderIds) this.rows.get(id).state = 'cancelled';
  }

  #book(reports) {
    for (const report of reports) {
      const row = this.rows.get(report.orderId);
      let change = report.kind;
      if (report.kind === 'fill') {
        this.#store(this.risk.fill(report.fill, this.listing(row.terms.marketId)));
        this.fillCount++;
        row.filled += report.fill.size;
        row.fillCount = report.fill.sequence;
        change = row.filled === row.terms.size ? 'filled' : 'partFilled';
      }
      row.state = nextOrderState(row.state, change);
      if (!isWorking(row.state)) this.risk.release(row.id);
    }
  }

  #end(row, state) {
    row.state = state;
    this.risk.release(row.id);
  }

  #store({ positions, postings = [] }: any) {
    for (const position of positions)
      this.positionRows.set(`${position.marketId} ${position.outcome}`, position);
    for (const { account, amount } of postings)
      this.ledger.set(account, (this.ledger.get(account) ?? 0) + amount);
  }
}
