import type { Fill, Order } from '../api/types.ts';
import { cents, dollars } from '../format/numbers.ts';
import { labelOf } from '../format/words.ts';
import { contracts } from './terms.ts';

export function isWorking({ status }: Order): boolean {
  return ['sending', 'open', 'cancelling', 'unknown'].includes(status);
}

/** One order's fills, of which there is at least one: `Bought 400 YES at 51.5¢, with $6.90 in fees.` */
export function describeFills(fills: readonly Fill[]): string {
  const { side, outcome } = fills[0]!;
  const sum = (amountOf: (fill: Fill) => number): number =>
    fills.reduce((all, fill) => all + amountOf(fill), 0);
  const size = sum((fill) => Number(fill.size));
  const price = sum((fill) => Number(fill.size) * Number(fill.price)) / size;
  const fees = dollars(sum((fill) => Number(fill.fee)));
  const verb = side === 'buy' ? 'Bought' : 'Sold';
  return `${verb} ${contracts({ size: String(size), outcome })} at ${cents(price)}, with ${fees} in fees.`;
}

/** Fills of one order that are not in the ledger, if it has any. */
export function describeUnbooked(fills: readonly Fill[], status: 'provisional' | 'voided'): string {
  const chosen = fills.filter((fill) => fill.status === status);
  if (chosen.length === 0) return '';
  const size = String(chosen.reduce((sum, fill) => sum + Number(fill.size), 0));
  const matched = contracts({ size, outcome: chosen[0]!.outcome });
  return status === 'provisional'
    ? `${matched} matched, which the venue has yet to confirm.`
    : `${matched} matched, but the trade failed at the venue.`;
}

/** Why an order ended before it had filled. */
export function describeEnding({ status, statusReason }: Order): string {
  return statusReason ? `${labelOf(status)}: ${statusReason.replace(/\.$/, '')}.` : `${labelOf(status)}.`;
}
