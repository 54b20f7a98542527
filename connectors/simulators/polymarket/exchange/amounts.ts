import { absolute, decimalText, divide, roundTo, UNIT, type Micros } from '../../common/decimal.ts';
import type { SignedOrder } from '../chain/signatures.ts';
import { badRequest } from '../errors.ts';
import type { Order, OrderType } from '../state.ts';
import { SHARES_MIN } from './markets.ts';

/** How far the ratio of a cash buy may be from its tick. */
const RATIO_SLACK: Micros = 100n;
/** The venue is reported both to take five and to refuse them, so this takes the stricter side. */
const SHARE_DECIMALS_MAX = 4;

export function isImmediate(type: OrderType): boolean {
  return type === 'FOK' || type === 'FAK';
}

export function targetsCash({ type, side }: Pick<Order, 'type' | 'side'>): boolean {
  return isImmediate(type) && side === 'BUY';
}

/** Judges the signed amounts by the rules for decimals, the tick and the minimum size. */
export function readAmounts(
  id: string,
  { side, makerAmount, takerAmount }: Pick<SignedOrder, 'side' | 'makerAmount' | 'takerAmount'>,
  type: OrderType,
  tick: Micros,
): Pick<Order, 'price' | 'limit' | 'shares' | 'cash'> {
  if (makerAmount === 0n || takerAmount === 0n) {
    throw badRequest('invalid amounts, maker and taker amount must be higher than 0');
  }
  const isCashBuy = targetsCash({ type, side });
  // The price's decimals and two more: `0.01` has four characters, and its amounts four decimals.
  const amountDecimals = decimalText(tick).length;
  const cashDecimals = isCashBuy ? 2 : amountDecimals;
  const shareDecimals = isCashBuy ? Math.min(amountDecimals, SHARE_DECIMALS_MAX) : 2;
  const [makerDecimals, takerDecimals] =
    side === 'BUY' ? [cashDecimals, shareDecimals] : [shareDecimals, cashDecimals];
  if (!hasDecimals(makerAmount, makerDecimals) || !hasDecimals(takerAmount, takerDecimals)) {
    throw badRequest(
      `invalid amounts, the ${isCashBuy ? 'market ' : ''}${side.toLowerCase()} orders maker amount supports ` +
        `a max accuracy of ${makerDecimals} decimals, taker amount a max of ${takerDecimals} decimals`,
    );
  }

  const [cash, shares] = side === 'BUY' ? [makerAmount, takerAmount] : [takerAmount, makerAmount];
  const limit = divide(cash * UNIT, shares, side === 'BUY' ? 'down' : 'up');
  const price = roundTo(limit + tick / 2n, tick, 'down');
  const isOnTick = isCashBuy ? absolute(limit - price) < RATIO_SLACK : price * shares === cash * UNIT;
  const invalid = `order ${id} is invalid.`;
  if (!isOnTick) {
    throw badRequest(
      `${invalid} Price (${decimalText(limit)}) breaks minimum tick size rule: ${decimalText(tick)}`,
    );
  }
  if (price < tick || price > UNIT - tick) {
    throw badRequest(
      `invalid price (${decimalText(price)}), min: ${decimalText(tick)} - max: ${decimalText(UNIT - tick)}`,
    );
  }
  if (shares < SHARES_MIN) {
    throw badRequest(
      `${invalid} Size (${decimalText(shares)}) lower than the minimum: ${decimalText(SHARES_MIN)}`,
    );
  }
  return { price, limit, shares, cash };
}

function hasDecimals(amount: Micros, decimals: number): boolean {
  return amount % 10n ** BigInt(6 - decimals) === 0n;
}
