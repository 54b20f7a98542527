import { divide, ONE, roundToStep, valueOf } from '#base/money/index.ts';
import type { Cash, Price, Rate, Size } from '#base/money/index.ts';
import type { Side } from './order.ts';
import type { Venue } from './venues.ts';

/** Both venues charge rate × contracts × p × (1 − p), and differ in who pays and how it is rounded. */
export type FeeSchedule =
  | {
      readonly formula: 'kalshi';
      /** Rates include the series' multiplier. */
      readonly takerRate: Rate;
      readonly makerRate: Rate;
      /** The account's precision: $0.0001 for a direct member, a cent through a broker. */
      readonly cashStep: Cash;
    }
  | { readonly formula: 'polymarket'; readonly takerRate: Rate; readonly exponent: number };

export const standardFees: Readonly<Record<Venue, FeeSchedule>> = {
  kalshi: { formula: 'kalshi', takerRate: 70_000, makerRate: 0, cashStep: 100 },
  polymarket: { formula: 'polymarket', takerRate: 50_000, exponent: 1 },
};

export type Liquidity = 'taker' | 'maker';

export interface Execution {
  readonly side: Side;
  /** In the traded outcome's own terms. */
  readonly price: Price;
  readonly size: Size;
  readonly liquidity: Liquidity;
}

/** Kalshi rounds each fill against us, and rebates what that adds up to. This many roundings are reserved for. */
export const ROUNDED_FILLS_MAX = 20;

const POLYMARKET_FEE_STEP: Cash = 10;

/** What a fill's contracts cost or bring before the fee, rounded against us. */
export function grossOf({ side, price, size }: Omit<Execution, 'liquidity'>): Cash {
  return valueOf(size, price, side === 'buy' ? 'up' : 'down');
}

/** The fee for one fill. On a live desk it is an estimate: the fee that the venue reports is the one booked. */
export function feeFor(schedule: FeeSchedule, execution: Execution): Cash {
  const { side, price, size, liquidity } = execution;
  const variance = BigInt(price) * BigInt(ONE - price);
  const one = BigInt(ONE);

  if (schedule.formula === 'polymarket') {
    if (liquidity === 'maker') return 0;
    const exponent = BigInt(schedule.exponent);
    const product = BigInt(size) * BigInt(schedule.takerRate) * variance ** exponent;
    return roundToStep(divide(product, one ** (2n * exponent + 1n), 'down'), POLYMARKET_FEE_STEP, 'down');
  }

  // Kalshi rounds the whole change in cash down to the account's precision, and keeps the difference.
  const rate = liquidity === 'taker' ? schedule.takerRate : schedule.makerRate;
  const modelFee = divide(BigInt(size) * BigInt(rate) * variance, one ** 3n, 'up');
  const cashBeforeFee = side === 'buy' ? 0 - grossOf(execution) : grossOf(execution);
  return cashBeforeFee - roundToStep(cashBeforeFee - modelFee, schedule.cashStep, 'down');
}
