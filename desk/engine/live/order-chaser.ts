import type { Prepared, NewOrder, SentOrder, TradingVenue } from '#connectors/venue/trading.ts';
import { observe } from '#core/instance/metrics.ts';
import { venueOf } from '#markets/venues.ts';
import { orderSeconds } from '../../upkeep/metrics.ts';
import { rests, type OrderTerms } from '#markets/order.ts';
import type { DeskOrder } from '../desk-order.ts';

const CHASE_AFTER_MS = 1_000;
const CHASE_AFTER_MS_MAX = 30_000;

interface Chase {
  /** Calls about one order take turns, so that a cancel never overtakes the order itself. */
  calls: Promise<void>;
  inFlight: number;
  attempts: number;
  dueAtMs: number;
}

/** Sends through a real venue, and keeps asking about each order until the venue has said how it ended. */
export class OrderChaser implements TradingVenue {
  readonly #venue: TradingVenue;
  readonly #chases = new WeakMap<SentOrder, Chase>();
  readonly #calls = new Set<Promise<void>>();

  constructor(venue: TradingVenue) {
    this.#venue = venue;
  }

  holdOn(terms: OrderTerms): string | undefined {
    return this.#venue.holdOn(terms);
  }

  admit(): boolean {
    return this.#venue.admit();
  }

  prepare(order: NewOrder): Promise<Prepared> {
    return this.#venue.prepare(order);
  }

  send(order: SentOrder): Promise<void> {
    return this.#call(order, async () => {
      const sentAtMs = performance.now();
      await this.#venue.send(order);
      observe(
        orderSeconds,
        { venue: venueOf(order.terms.marketId)! },
        (performance.now() - sentAtMs) / 1_000,
      );
    });
  }

  cancel(order: SentOrder): Promise<void> {
    this.#chaseOf(order).attempts = 0;
    return this.#call(order, () => this.#venue.cancel(order));
  }

  inquire(order: SentOrder): Promise<void> {
    return this.#call(order, () => this.#venue.inquire(order));
  }

  chase(order: DeskOrder, nowMs: number): void {
    const chase = this.#chaseOf(order);
    if (chase.inFlight > 0 || nowMs < chase.dueAtMs) return;
    const wantsCancel = order.cancelReason !== null && !order.ending;
    // A resting order needs no questions while the stream is up, beyond a rare check and one after its expiry.
    const isResting =
      order.state === 'open' && rests(order.terms.type) && !order.ending && order.provisional === 0;
    const isQuiet = isResting && nowMs < order.terms.expiresAtMs! && order.isSeenOpen;
    if (isQuiet && nowMs < chase.dueAtMs + CHASE_AFTER_MS_MAX) return;

    if (wantsCancel && order.venueOrderId !== undefined)
      void this.#call(order, () => this.#venue.cancel(order));
    if (!wantsCancel || order.state === 'unknown' || order.venueOrderId === undefined)
      void this.inquire(order);
    // A wanted cancel is never asked for less often.
    if (wantsCancel) chase.attempts = 0;
  }

  /** Resolves when no call is in flight. */
  async idle(): Promise<void> {
    await Promise.all(this.#calls);
  }

  #chaseOf(order: SentOrder): Chase {
    const chase = this.#chases.get(order) ?? {
      calls: Promise.resolve(),
      inFlight: 0,
      attempts: 0,
      dueAtMs: 0,
    };
    this.#chases.set(order, chase);
    return chase;
  }

  #call(order: SentOrder, call: () => Promise<void>): Promise<void> {
    const chase = this.#chaseOf(order);
    const made = (chase.inFlight++ === 0 ? call() : chase.calls.then(call)).finally(() => {
      chase.inFlight--;
      chase.dueAtMs = Date.now() + Math.min(CHASE_AFTER_MS_MAX / 6, CHASE_AFTER_MS * 1.3 ** chase.attempts++);
      this.#calls.delete(made);
    });
    this.#calls.add(made);
    return (chase.calls = made);
  }
}
