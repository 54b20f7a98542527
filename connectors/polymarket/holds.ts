import type { OrderTerms } from '#markets/order.ts';
import { isFields } from '../frames/fields.ts';
import type { VenueReply } from '../venue/http.ts';
import type { Link } from './link.ts';
import { complaintOf } from './rest.ts';

const RESTART_PAUSE_MS = 2_000;
const RETRY_AFTER_MS_MAX = 600_000;

interface Hold {
  readonly reason: string;
  readonly untilMs: number;
  readonly covers: (terms: OrderTerms) => boolean;
}

const isBuy = ({ side }: OrderTerms): boolean => side === 'buy';
const mayTake = ({ type }: OrderTerms): boolean => type !== 'post-only';

function retryAfterMs({ headers, json }: VenueReply): number | undefined {
  const seconds = Number((isFields(json) && json.retry_after_seconds) || headers.get('retry-after'));
  return seconds > 0 ? Math.min(seconds * 1_000, RETRY_AFTER_MS_MAX) : undefined;
}

/** What the venue has said about the orders that it will not take. */
export class Holds {
  readonly #link: Link;
  readonly #holds = new Map<string, Hold>();
  #blocked: string | undefined;

  constructor(link: Link) {
    this.#link = link;
  }

  get blocked(): string | undefined {
    return this.#blocked;
  }

  on(terms: OrderTerms): string | undefined {
    for (const [name, { untilMs }] of this.#holds) if (untilMs <= Date.now()) this.#holds.delete(name);
    return this.#blocked ?? this.#holds.values().find(({ covers }) => covers(terms))?.reason;
  }

  /** For as long as this connection lasts. */
  block(reason: string): void {
    if (this.#blocked !== undefined) return;
    this.#blocked = this.#link.describe(reason);
    this.#link.warn('trading has stopped', reason);
  }

  hold(name: string, reason: string, forMs: number, covers: Hold['covers'] = () => true): void {
    this.#holds.set(name, { reason: this.#link.describe(reason), untilMs: Date.now() + forMs, covers });
  }

  lift(name: string): void {
    this.#holds.delete(name);
  }

  setClosedOnly(closedOnly: boolean): void {
    if (closedOnly)
      this.hold('closed-only', 'Polymarket lets this account only close positions.', Infinity, isBuy);
    else this.lift('closed-only');
  }

  /** From any private reply. */
  learnFromStatus(reply: VenueReply): void {
    if (reply.status === 403) {
      this.block(`Polymarket refuses requests from this machine or its region: ${complaintOf(reply)}`);
    } else if (reply.status === 425) {
      const pauseMs = retryAfterMs(reply) ?? RESTART_PAUSE_MS;
      this.hold('restart', "Polymarket's matching engine is restarting.", pauseMs);
      this.#postOnly(pauseMs + this.#link.timings.postOnlyAfterRestartMs);
    }
  }

  learnFromOrder(reply: VenueReply, terms: OrderTerms): void {
    const complaint = complaintOf(reply);
    const forMs = retryAfterMs(reply) ?? this.#link.timings.holdMs;
    if (/post.only.mode/i.test(reply.text)) this.#postOnly(forMs);
    else if (/cancel.only|trading is (currently )?disabled/i.test(complaint)) {
      this.hold('disabled', `Polymarket takes no orders at present: ${complaint}`, forMs);
    } else if (/closed.only/i.test(complaint)) this.setClosedOnly(true);
    else if (/order.version|address (is )?(not allowed|banned)|address of the API KEY/i.test(complaint)) {
      this.block(`Polymarket refuses this account's orders: ${complaint}`);
    } else if (/not enough balance/i.test(complaint)) {
      // Unsettled trades count against the balance, so asking again at once would only fail again.
      const reason = `Polymarket found too little balance or allowance: ${complaint}`;
      const { marketId, outcome } = terms;
      const sellsSame = (next: OrderTerms): boolean =>
        !isBuy(next) && next.marketId === marketId && next.outcome === outcome;
      if (isBuy(terms)) this.hold('cash', reason, forMs, isBuy);
      else this.hold(`${marketId} ${outcome}`, reason, forMs, sellsSame);
    } else if (reply.status === 429) {
      this.hold('rate', "Polymarket's rate limit was reached.", retryAfterMs(reply) ?? 1_000);
    }
  }

  #postOnly(forMs: number): void {
    this.hold('post-only', 'Polymarket takes only post-only orders at present.', forMs, mayTake);
  }
}
