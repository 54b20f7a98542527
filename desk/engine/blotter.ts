import type {
  OrderDoubt,
  OrderNames,
  OrderRecord,
  VenueFill,
  VenueReport,
} from '#connectors/venue/trading.ts';
import { isWorking, nextOrderState, type OrderChange } from '#markets/order-states.ts';
import type { RiskState } from '#risk/index.ts';
import { describeTerms } from '../orders/terms.ts';
import type { Batch } from './batch.ts';
import type { Bookkeeper } from './bookkeeper.ts';
import { hasAllMatches, type DeskOrder } from './desk-order.ts';

/** The working orders, moved on by whatever their venue says of them. */
export class Blotter {
  readonly #risk: RiskState;
  readonly #bookkeeper: Bookkeeper;
  readonly #batch: () => Batch;
  readonly #working = new Map<string, DeskOrder>();
  readonly #byVenueId = new Map<string, DeskOrder>();

  constructor(risk: RiskState, bookkeeper: Bookkeeper, batch: () => Batch) {
    this.#risk = risk;
    this.#bookkeeper = bookkeeper;
    this.#batch = batch;
  }

  working(): Iterable<DeskOrder> {
    return this.#working.values();
  }

  find({ orderId = '', venueOrderId = '' }: OrderNames): DeskOrder | undefined {
    return this.#working.get(orderId) ?? this.#byVenueId.get(venueOrderId);
  }

  add(order: DeskOrder): void {
    this.#working.set(order.id, order);
    if (order.venueOrderId !== undefined) this.#byVenueId.set(order.venueOrderId, order);
  }

  /** Gives false when the order has ended, or a cancel is already wanted. */
  wantCancelled(order: DeskOrder, reason: string): boolean {
    if (!isWorking(order.state) || order.cancelReason !== null) return false;
    order.cancelReason = reason;
    this.#batch().orders.add(order);
    this.#move(order, 'cancelAsked', reason);
    return true;
  }

  /** `order` is the one that the report names, working or not, or undefined when it is not ours. */
  book(report: VenueReport, order: DeskOrder | undefined): void {
    if (report.kind === 'fill') return this.#fill(report.fill, order);
    if (!order) return;
    if (report.kind === 'order') this.#record(report, order);
    else this.#doubt(report, order);
  }

  #record(record: OrderRecord, order: DeskOrder): void {
    this.#learnName(order, record);
    if (order.state === 'rejected' && record.state === 'open') return this.#takeUpAgain(order);
    if (!isWorking(order.state)) return;
    order.isSeenOpen ||= record.state === 'open';
    if (record.state === 'open') return this.#found(order, 'accepted');
    // Reads lag, so of two endings the one that knows of more fills is the later.
    if (record.matched >= (order.ending?.matched ?? 0)) order.ending = record;
    if (!this.#endIfComplete(order)) this.#found(order, 'accepted');
  }

  #doubt({ kind, reason }: OrderDoubt, order: DeskOrder): void {
    // Its fills can overtake the reply to an order, and then it has plainly arrived.
    const hasMatched = order.filled + order.provisional > 0 || order.ending !== undefined;
    if (kind === 'refused' && !hasMatched) this.#move(order, 'rejected', reason);
    const isInFlight = order.state !== 'open' && !hasMatched;
    if (kind === 'unknown' ? isInFlight : kind === 'unfound' && order.provisional === 0)
      this.#move(order, 'lost', reason);
    if (order.state !== 'unknown') return;
    if (kind === 'absent' && order.provisional === 0)
      this.#move(order, order.filled > 0 ? 'cancelled' : 'rejected', reason);
    if (kind === 'unfound' && !order.needsPerson) this.#askPerson(order, reason);
  }

  /** Its capital was freed and may be in use, so it is reserved again and cancelled. */
  #takeUpAgain(order: DeskOrder): void {
    this.#bookkeeper.reserveAgain(order);
    this.add(order);
    this.#move(order, 'turnedUp');
    this.wantCancelled(order, 'It turned up at the venue after it was taken for absent.');
    this.#move(order, 'cancelAsked', order.cancelReason);
  }

  #askPerson(order: DeskOrder, reason: string): void {
    order.needsPerson = true;
    order.statusReason = reason;
    this.#batch().orders.add(order);
    this.#batch().tickets.push({
      title: 'An order cannot be found at its venue',
      body: [
        `${describeTerms(order.terms)} in ${order.terms.marketId}, order ${order.venueOrderId ?? order.id}.`,
        reason,
        'Its capital stays reserved, and its market takes no new risk. Look at the venue, and if the order is not there, say so on the orders page.',
      ].join('\n\n'),
      cause: `order:${order.id}`,
    });
  }

  #fill(fill: VenueFill, order: DeskOrder | undefined): void {
    if (order) this.#learnName(order, fill);
    if (!this.#bookkeeper.fill(fill, order) || !order) return;
    this.#batch().orders.add(order);
    if (!this.#endIfComplete(order)) this.#found(order, 'partFilled');
  }

  /** An order stays reserved until every fill that the venue counts has arrived and is final. */
  #endIfComplete(order: DeskOrder): boolean {
    const { ending, filled, voided, terms } = order;
    if (order.provisional > 0 || !hasAllMatches(order)) return false;

    if (!ending || filled >= terms.size || (ending.state === 'filled' && voided === 0))
      this.#move(order, 'filled');
    else if (ending.state === 'filled') this.#move(order, 'cancelled', 'A fill failed at the venue.');
    else
      this.#move(
        order,
        ending.state === 'expired' ? 'expired' : 'cancelled',
        order.cancelReason ?? ending.reason,
      );
    return true;
  }

  #found(order: DeskOrder, change: OrderChange): void {
    this.#move(order, change);
    if (order.cancelReason !== null) this.#move(order, 'cancelAsked', order.cancelReason);
  }

  #learnName(order: DeskOrder, { venueOrderId }: OrderNames): void {
    if (order.venueOrderId !== undefined || venueOrderId === undefined) return;
    order.venueOrderId = venueOrderId;
    this.#batch().orders.add(order);
    if (isWorking(order.state)) this.add(order);
  }

  #move(order: DeskOrder, change: OrderChange, reason: string | null = null): void {
    const state = nextOrderState(order.state, change);
    if (state === order.state) return;
    const data = { from: order.state, to: state, reason, venueOrderId: order.venueOrderId };
    this.#batch().record('orders.update', {
      subject: `order:${order.id}`,
      cause: `proposal:${order.proposalId}`,
      data,
    });
    this.#batch().orders.add(order);
    Object.assign(order, { state, statusReason: reason, needsPerson: false });
    this.#risk.setUnknown(order.id, state === 'unknown');
    if (isWorking(state)) return;
    this.#risk.release(order.id);
    this.#working.delete(order.id);
    this.#byVenueId.delete(order.venueOrderId ?? '');
  }
}
