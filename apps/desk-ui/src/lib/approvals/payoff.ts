import type { Approval, MarketDetail, Proposal } from '../api/types.ts';
import { cents } from '../format/numbers.ts';

type Terms = Pick<Proposal, 'side' | 'outcome' | 'price' | 'size'>;

/** What the order brings when it fills at its limit price and all goes well. */
export function upsideOf(
  terms: Terms,
  worstLoss: string,
): { label: string; amount: number; context: string } {
  const size = Number(terms.size);
  const gross = size * Number(terms.price);
  if (terms.side === 'sell') return { label: 'It brings in', amount: gross, context: 'before fees' };
  // The worst loss is the price and the fees, unless part of the order only closes the other outcome.
  const hasFees = Number(worstLoss) >= gross;
  return {
    label: 'It can win',
    amount: size - (hasFees ? Number(worstLoss) : gross),
    context: `at ${cents(terms.price)}, ${hasFees ? 'after' : 'before'} fees`,
  };
}

export function isPastLimit({ side, price }: Terms, priceMet: number): boolean {
  return side === 'buy' ? priceMet > Number(price) : priceMet < Number(price);
}

export type RequestedOrder = Terms & { market: string; worstLoss: string };

/** As it was asked for, or as it was approved once a person has changed it. */
export function orderIn({ terms }: Approval): RequestedOrder {
  return terms as RequestedOrder;
}

export function isAmended(asked: Terms, approved: Terms): boolean {
  return Number(asked.size) !== Number(approved.size) || Number(asked.price) !== Number(approved.price);
}

function takerFeeAt(price: number, fees: MarketDetail['fees']): number {
  return (
    Number(fees.takerRate) * (price * (1 - price)) ** (fees.formula === 'polymarket' ? fees.exponent : 1)
  );
}

/** For display: the server works out the exact figure on approval. Undefined while the changes are no order. */
export function worstLossAfter(
  asked: Pick<RequestedOrder, 'side' | 'worstLoss'>,
  changes: Pick<Terms, 'size' | 'price'>,
  fees: MarketDetail['fees'],
): number | undefined {
  const [size, price] = [Number(changes.size), Number(changes.price)];
  if (!(size > 0 && price > 0 && price < 1)) return undefined;
  // What only closes contracts risks no more on other terms.
  if (asked.side === 'sell' || Number(asked.worstLoss) === 0) return Number(asked.worstLoss);
  const cost = size * (price + takerFeeAt(price, fees));
  if (fees.formula === 'polymarket') return cost;
  const step = Number(fees.cashStep);
  return Math.ceil(Number((cost / step).toFixed(6))) * step;
}

const DAY_MS = 86_400_000;

export interface Edge {
  /** Dollars a contract, by the forecast, at the limit price and after the taker's fee. */
  readonly perContract: number;
  /** On what a purchase locks until the market closes, without compounding. */
  readonly yearlyReturn: number | undefined;
  readonly lockedMs: number | undefined;
}

/** `probability` is of the order's own outcome. */
export function edgeOf(
  terms: Terms,
  probability: number,
  { fees, closeAt }: Pick<MarketDetail, 'fees' | 'closeAt'>,
  at: string,
): Edge {
  const price = Number(terms.price);
  const fee = takerFeeAt(price, fees);
  const perContract = (terms.side === 'buy' ? probability - price : price - probability) - fee;
  const lockedMs =
    terms.side === 'buy' && closeAt ? Math.max(0, Date.parse(closeAt) - Date.parse(at)) : undefined;
  // Money is not free again within the day, and dividing by minutes would promise the moon.
  const years = lockedMs === undefined ? undefined : Math.max(lockedMs, DAY_MS) / (365 * DAY_MS);
  return { perContract, lockedMs, yearlyReturn: years && perContract / (price + fee) / years };
}
