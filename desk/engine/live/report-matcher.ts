import { sql } from 'kysely';
import type { OrderNames, VenueFill, VenueReport } from '#connectors/venue/trading.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { deskOrderOf, type DeskOrder } from '../desk-order.ts';
import type { Floor } from '../floor.ts';

const isUuid = (text: string | undefined): text is string =>
  /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(text ?? '');

export interface AccountRules {
  /** Trades from before the desk opened are already in its opening balances. */
  isBeforeUs(fill: VenueFill): boolean;
  isIgnored(marketId: string): boolean;
  needMarket(marketId: string): void;
}

/** Matches a live account's reports to the desk's orders, and lets each fill through exactly once. */
export class ReportMatcher {
  readonly #company: InCompany;
  readonly #floor: Floor;
  readonly #rules: AccountRules;
  #arrived: VenueReport[] = [];
  /** By key. These cannot be booked yet, and are tried again at each step. */
  readonly #heldBack = new Map<string, VenueFill>();
  #triedHeldBackAtMs = 0;

  constructor(company: InCompany, floor: Floor, rules: AccountRules) {
    this.#company = company;
    this.#floor = floor;
    this.#rules = rules;
  }

  get heldBack(): Iterable<VenueFill> {
    return this.#heldBack.values();
  }

  add(report: VenueReport): void {
    this.#arrived.push(report);
  }

  async book(nowMs: number): Promise<void> {
    const triesAgain =
      this.#heldBack.size > 0 && (this.#arrived.length > 0 || nowMs - this.#triedHeldBackAtMs >= 250);
    const again = triesAgain ? [...this.#heldBack.values()] : [];
    if (triesAgain) this.#triedHeldBackAtMs = nowMs;
    for (const { key } of again) this.#heldBack.delete(key);
    const reports = [...this.#arrived.splice(0), ...again.map((fill) => ({ kind: 'fill', fill }) as const)];
    if (reports.length === 0) return;

    const { blotter } = this.#floor;
    const fills = reports.flatMap((report) => (report.kind === 'fill' ? [report.fill] : []));
    const final = await this.#finalKeys(fills);
    const mayBeOurs = reports.flatMap((report): OrderNames[] => {
      if (report.kind === 'fill') return final.has(report.fill.key) ? [] : [report.fill];
      return report.kind === 'order' && report.state === 'open' ? [report] : [];
    });
    const ended = await this.#endedOrders(mayBeOurs.filter((names) => !blotter.find(names)));
    const orders = [...blotter.working(), ...this.#floor.batch.orders, ...ended];
    const orderNamed = (names: OrderNames): DeskOrder | undefined =>
      blotter.find(names) ??
      orders.find(
        ({ id, venueOrderId }) =>
          id === names.orderId || (venueOrderId !== undefined && venueOrderId === names.venueOrderId),
      );

    for (const report of reports) {
      if (report.kind !== 'fill') {
        const order = orderNamed(report);
        // An open order is reported again at each backfill, by when its market is followed.
        if (order && !this.#floor.board.get(order.terms.marketId))
          this.#rules.needMarket(order.terms.marketId);
        else blotter.book(report, order);
        continue;
      }
      const { fill } = report;
      if (final.has(fill.key)) continue;
      const order = orderNamed(fill);
      if (!order && (this.#rules.isBeforeUs(fill) || this.#rules.isIgnored(fill.marketId))) continue;
      if (this.#mustWait(fill, order)) {
        if (fill.status !== 'provisional' || !this.#heldBack.has(fill.key))
          this.#heldBack.set(fill.key, fill);
        continue;
      }
      blotter.book(report, order);
      if (fill.status !== 'provisional') final.add(fill.key);
    }
  }

  #mustWait(fill: VenueFill, order: DeskOrder | undefined): boolean {
    if (!this.#floor.board.get(fill.marketId)) {
      this.#rules.needMarket(fill.marketId);
      return true;
    }
    // It may belong to an order of ours whose id at the venue we have not learned yet.
    const isUnnamed = ({ terms, venueOrderId }: DeskOrder): boolean =>
      terms.marketId === fill.marketId && venueOrderId === undefined;
    return !order && [...this.#floor.blotter.working()].some(isUnnamed);
  }

  async #finalKeys(fills: readonly VenueFill[]): Promise<Set<string>> {
    if (fills.length === 0) return new Set();
    const { db, companyId } = this.#company;
    const stored = await db
      .selectFrom('fills')
      .select(['key', 'status'])
      .where('companyId', '=', companyId)
      .where(sql<boolean>`key = any(${fills.map(({ key }) => key)})`)
      .execute();
    const booked = [...stored, ...this.#floor.batch.fills.values()];
    return new Set(booked.filter(({ status }) => status !== 'provisional').map(({ key }) => key));
  }

  /** A venue can speak of an order long after we took it for ended. */
  async #endedOrders(named: readonly OrderNames[]): Promise<DeskOrder[]> {
    if (named.length === 0) return [];
    const { db, companyId } = this.#company;
    const ids = named.map(({ orderId }) => orderId).filter(isUuid);
    const venueIds = named.flatMap(({ venueOrderId }) => venueOrderId ?? []);
    const rows = await db
      .selectFrom('orders')
      .selectAll()
      .where('companyId', '=', companyId)
      .where(sql<boolean>`(id = any(${ids}::uuid[]) or venue_order_id = any(${venueIds}))`)
      .execute();
    return rows.map(deskOrderOf);
  }
}
