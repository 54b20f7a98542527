import { divide, ONE, roundToStep, type Cash, type Price, type Size } from '#base/money/index.ts';
import type { FeeSchedule } from '#markets/fees.ts';
import type { Market } from '#markets/market.ts';
import type { Side } from '#markets/order.ts';
import { isQuote, readFields, readId, readList, readPrice, readSize } from '../frames/fields.ts';
import { unexpected, Unreadable, type Fields } from '../frames/fields.ts';
import { readTime } from '../frames/times.ts';
import type { VenueFill } from '../venue/trading.ts';
import { outcomeOfToken, type Tokens } from './gamma-row.ts';

const FEE_STEP: Cash = 10;

const STATUSES = new Map<string, VenueFill['status']>([
  ['MATCHED_NOT_BROADCASTED', 'provisional'],
  ['MATCHED', 'provisional'],
  ['MINED', 'provisional'],
  ['RETRYING', 'provisional'],
  ['CONFIRMED', 'confirmed'],
  ['FAILED', 'voided'],
]);

interface Part {
  readonly price: Price;
  readonly size: Size;
}

function readSide(side: unknown): Side {
  if (side === 'BUY' || side === 'SELL') return side === 'BUY' ? 'buy' : 'sell';
  throw unexpected('side', side, 'BUY or SELL');
}

function readPart(leg: Fields): Part {
  const part = { price: readPrice('price', leg.price), size: readSize('matched_amount', leg.matched_amount) };
  if (isQuote(part.price) && part.size > 0) return part;
  throw new Unreadable('a leg has no size, or a price of 0 or 1');
}

const sumOf = (parts: readonly Part[], term: (price: bigint, size: bigint) => bigint): bigint =>
  parts.reduce((sum, { price, size }) => sum + term(BigInt(price), BigInt(size)), 0n);

/** Trade records do not state it. The legs are summed exactly, and only the total is rounded. */
export function takerFee(schedule: FeeSchedule, parts: readonly Part[]): Cash {
  const [one, exponent] = [BigInt(ONE), BigInt(schedule.formula === 'polymarket' ? schedule.exponent : 1)];
  const total =
    BigInt(schedule.takerRate) * sumOf(parts, (price, size) => size * (price * (one - price)) ** exponent);
  return roundToStep(divide(total, one ** (2n * exponent + 1n), 'down'), FEE_STEP, 'down');
}

/** To the nearest millionth. */
function averagePrice(parts: readonly Part[]): Price {
  const shares = sumOf(parts, (_, size) => size);
  return divide(2n * sumOf(parts, (price, size) => price * size) + shares, 2n * shares, 'down');
}

/** The desk books a key once, so a second leg of the same order would be taken for a repeat, and lost. */
function oneForEachOrder(legFills: readonly VenueFill[]): VenueFill[] {
  return [...Map.groupBy(legFills, ({ key }) => key).values()].map((same) => ({
    ...same[0]!,
    price: averagePrice(same),
    size: same.reduce((sum, { size }) => sum + size, 0),
  }));
}

/** The funder's fills in one trade. Its top level is the taker's view, whoever we are, and its legs the makers'. */
export function fillsOf(trade: Fields, market: Market, tokens: Tokens, funder: string): VenueFill[] {
  const tradeId = readId('id', trade.id);
  const status = STATUSES.get(String(trade.status).replace(/^TRADE_STATUS_/, ''));
  if (!status) throw unexpected('status', trade.status, 'a known trade status');
  if (trade.trader_side !== 'TAKER' && trade.trader_side !== 'MAKER') {
    throw unexpected('trader_side', trade.trader_side, 'TAKER or MAKER');
  }
  const atMs = readTime('match_time', trade.match_time ?? trade.matchtime);
  const taker = { outcome: outcomeOfToken(tokens, trade.asset_id), side: readSide(trade.side) };
  const legs = readList('maker_orders', trade.maker_orders).map((leg) => readFields('a leg', leg));
  const named = (
    name: string,
    id: unknown,
  ): Pick<VenueFill, 'key' | 'venueOrderId' | 'atMs' | 'marketId' | 'status'> => {
    const venueOrderId = readId(name, id).toLowerCase();
    return { key: `${tradeId}:${venueOrderId}`, venueOrderId, atMs, marketId: market.id, status };
  };

  const ourLegs = legs.filter((leg) => String(leg.maker_address).toLowerCase() === funder.toLowerCase());
  const legFills = ourLegs.map((leg): VenueFill => {
    const outcome = outcomeOfToken(tokens, leg.asset_id);
    // Two buys of opposite outcomes make a match, and so do two sells.
    const implied = (outcome === taker.outcome) === (taker.side === 'buy') ? 'sell' : 'buy';
    const side = leg.side ? readSide(leg.side) : implied;
    return {
      ...named('order_id', leg.order_id),
      outcome,
      side,
      ...readPart(leg),
      fee: 0,
      liquidity: 'maker',
    };
  });
  const fills = oneForEachOrder(legFills);
  if (trade.trader_side === 'MAKER') {
    if (fills.length === 0) throw new Unreadable("no leg of a maker's trade is this wallet's");
    return fills;
  }

  const parts = legs.map((leg) => {
    const { price, size } = readPart(leg);
    return { price: outcomeOfToken(tokens, leg.asset_id) === taker.outcome ? price : ONE - price, size };
  });
  const size = readSize('size', trade.size);
  if (parts.length === 0 || size === 0) throw new Unreadable('a trade has no legs or no size');
  const terms = { ...taker, price: averagePrice(parts), size, fee: takerFee(market.fees, parts) };
  return [...fills, { ...named('taker_order_id', trade.taker_order_id), ...terms, liquidity: 'taker' }];
}
