import { tryParseDecimal, type Size } from '#base/money/index.ts';
import { rests, type OrderTerms } from '#markets/order.ts';
import { isFields, quoted, type Fields } from '../frames/fields.ts';
import type { VenueReply } from '../venue/http.ts';
import type { OrderDoubt, OrderRecord } from '../venue/trading.ts';
import { complaintOf } from './rest.ts';

/** What was signed, as far as it takes to read a reply. */
export interface Signed {
  readonly id: string;
  readonly terms: OrderTerms;
  readonly makerAmount: number;
  /** For an immediate buy, the fewest that its cash can get. */
  readonly shares: Size;
}

export type OrderState = Pick<OrderRecord, 'kind' | 'state' | 'matched' | 'reason'>;
export type Verdict = OrderState | Omit<OrderDoubt, 'orderId'> | { kind: 'misnamed'; reason: string };

const KILLED = /FOK orders are fully filled or killed|no orders found to match/i;
/** These come as a 400, but say that the venue has, or may have, the order. */
const INCONCLUSIVE = /Duplicated|context canceled/i;

/** An order that has matched this much: an immediate one gets no second chance. */
export function stateAfterMatching({ terms, shares }: Signed, matched: Size): OrderState {
  if (matched >= shares || (terms.type === 'fok' && matched > 0))
    return { kind: 'order', state: 'filled', matched };
  if (rests(terms.type)) return { kind: 'order', state: 'open', matched };
  return { kind: 'order', state: 'cancelled', matched, reason: 'The rest could not be matched at once.' };
}

function refusal(reason: string): Verdict {
  if (INCONCLUSIVE.test(reason)) return { kind: 'unknown', reason };
  return KILLED.test(reason)
    ? { kind: 'order', state: 'cancelled', matched: 0, reason }
    : { kind: 'refused', reason };
}

/** Undefined unless the amounts are decimals that this order could have traded. */
function matchedShares({ makingAmount, takingAmount }: Fields, signed: Signed): Size | undefined {
  const [given, got] = [makingAmount, takingAmount].map((text) =>
    typeof text === 'string' ? tryParseDecimal(text) : undefined,
  );
  if (!given || !got || given < 0 || got < 0 || given > signed.makerAmount) return undefined;
  return signed.terms.side === 'buy' ? got : given;
}

function acceptance(body: Fields, signed: Signed): Verdict {
  const status = String(body.status).toLowerCase();
  const matched = matchedShares(body, signed);
  if (status === 'matched' && matched !== undefined) return stateAfterMatching(signed, matched);
  if (status === 'unmatched') return stateAfterMatching(signed, 0);
  // A match of unreadable size stays open until its trades say how much it was.
  if (['live', 'delayed', 'matched'].includes(status))
    return { kind: 'order', state: 'open', matched: matched ?? 0 };
  return { kind: 'unknown', reason: `The reply has the unknown status ${quoted(body.status)}.` };
}

/** Reads the reply to `POST /order`. Whatever does not prove an outcome is unknown. */
export function verdictOf(reply: VenueReply, signed: Signed): Verdict {
  const { status, json: body } = reply;
  const reason = complaintOf(reply);
  const isOrderLimit =
    status === 429 && [...reply.headers.keys()].some((name) => name.startsWith('poly-ratelimit-'));
  if (status === 401 || status === 403 || isOrderLimit) return { kind: 'refused', reason };
  if (status === 400 && isFields(body) && (body.error || body.errorMsg)) return refusal(reason);
  if (status !== 200) return { kind: 'unknown', reason };
  if (!isFields(body)) return { kind: 'unknown', reason: 'The reply could not be read.' };

  const id = typeof body.orderID === 'string' ? body.orderID.toLowerCase() : '';
  if (id && id !== signed.id) {
    return {
      kind: 'misnamed',
      reason: `Polymarket gave order ${signed.id} the id ${id}, so it cannot be tracked.`,
    };
  }
  // `success` is true for some refusals too.
  if (!body.status && body.errorMsg) return refusal(reason);
  if (id && body.success === true) return acceptance(body, signed);
  return { kind: 'unknown', reason: 'The reply neither accepts nor refuses the order.' };
}
