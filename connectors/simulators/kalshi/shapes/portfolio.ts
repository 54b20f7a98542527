import type { BookSide } from '../../common/book.ts';
import { least, type Micros, total, UNIT } from '../../common/decimal.ts';
import type { Fill, Order, Position, Settlement, User } from '../exchange/state.ts';
import { resultOf } from './markets.ts';
import { cents, contracts, dollars, money, seconds, time } from './numbers.ts';

export function remainingOf(order: Order): Micros {
  return order.status === 'resting' ? order.count - order.filled : 0n;
}

function directionOf(side: BookSide): { book_side: BookSide; outcome_side: string; side: string } {
  const outcome = side === 'bid' ? 'yes' : 'no';
  return { book_side: side, outcome_side: outcome, side: outcome };
}

/** The deprecated `action` misleads as Kalshi's does: a taker's bid that closes NO reads "sell yes". */
function actionOf(fill: Fill): string {
  return fill.isTaker && fill.reducesPosition ? 'sell' : 'buy';
}

function orderCore(order: Order, user: User): object {
  return {
    order_id: order.id,
    user_id: user.id,
    client_order_id: order.clientId,
    ticker: order.ticker,
    status: order.status,
    ...directionOf(order.side),
    // Deprecated, and the same for every order of the current routes.
    side: 'yes',
    yes_price_dollars: dollars(order.price),
    initial_count_fp: contracts(order.count),
    fill_count_fp: contracts(order.filled),
    remaining_count_fp: contracts(remainingOf(order)),
    taker_fill_cost_dollars: money(order.taker.cost),
    maker_fill_cost_dollars: money(order.maker.cost),
    taker_fees_dollars: money(order.taker.fees),
    maker_fees_dollars: money(order.maker.fees),
    self_trade_prevention_type: order.selfTrade,
    created_time: time(order.atMs),
    last_update_time: time(order.updatedAtMs),
    expiration_time: order.expiresAtMs && time(order.expiresAtMs),
    subaccount_number: order.subaccount,
    exchange_index: order.shard,
  };
}

export function restOrder(order: Order, user: User): object {
  return {
    ...orderCore(order, user),
    type: 'limit',
    action: order.side === 'bid' ? 'buy' : 'sell',
    no_price_dollars: dollars(UNIT - order.price),
    cancel_order_on_pause: order.cancelOnPause,
  };
}

export function socketOrder(order: Order, user: User): object {
  return {
    ...orderCore(order, user),
    is_yes: true,
    created_ts_ms: order.atMs,
    last_updated_ts_ms: order.updatedAtMs,
    expiration_ts_ms: order.expiresAtMs,
  };
}

function fillCore(fill: Fill): object {
  return {
    trade_id: fill.id,
    order_id: fill.orderId,
    market_ticker: fill.ticker,
    ...directionOf(fill.side),
    action: actionOf(fill),
    count_fp: contracts(fill.count),
    yes_price_dollars: dollars(fill.price),
    is_taker: fill.isTaker,
    fee_cost: money(fill.fee),
    exchange_index: fill.shard,
    ts: seconds(fill.atMs),
  };
}

export function restFill(fill: Fill): object {
  return {
    ...fillCore(fill),
    fill_id: fill.id,
    ticker: fill.ticker,
    no_price_dollars: dollars(UNIT - fill.price),
    created_time: time(fill.atMs),
    subaccount_number: fill.subaccount,
  };
}

export function socketFill(fill: Fill, order: Order, position: Position): object {
  return {
    ...fillCore(fill),
    client_order_id: order.clientId || undefined,
    purchased_side: directionOf(fill.side).outcome_side,
    post_position_fp: contracts(position.net),
    subaccount: fill.subaccount,
    ts_ms: fill.atMs,
  };
}

export function restPosition(position: Position): object {
  return {
    ticker: position.ticker,
    exchange_index: position.shard,
    position_fp: contracts(position.net),
    market_exposure_dollars: money(position.exposure),
    realized_pnl_dollars: money(position.realized),
    fees_paid_dollars: money(position.fees),
    total_traded_dollars: money(position.bought.bid.cost + position.bought.ask.cost),
    netting_enabled: false,
    last_updated_ts: time(position.atMs),
  };
}

export function socketPosition(position: Position, user: User): object {
  return {
    user_id: user.id,
    market_ticker: position.ticker,
    position_fp: contracts(position.net),
    position_cost_dollars: dollars(position.exposure),
    realized_pnl_dollars: dollars(position.realized),
    fees_paid_dollars: dollars(position.fees),
    position_fee_cost_dollars: dollars(position.net === 0n ? 0n : position.fees),
    volume_fp: contracts(position.bought.bid.count + position.bought.ask.count),
    subaccount: position.subaccount,
  };
}

export function eventPosition(eventTicker: string, positions: readonly Position[]): object {
  const sum = (part: (position: Position) => Micros): Micros => total(positions.map(part));
  return {
    event_ticker: eventTicker,
    total_cost_dollars: money(sum(({ bought }) => bought.bid.cost + bought.ask.cost)),
    total_cost_shares_fp: contracts(sum(({ bought }) => bought.bid.count + bought.ask.count)),
    event_exposure_dollars: money(sum(({ exposure }) => exposure)),
    realized_pnl_dollars: money(sum(({ realized }) => realized)),
    fees_paid_dollars: money(sum(({ fees }) => fees)),
  };
}

/** The counts are gross, pairs that netted long ago included, while `revenue` pays only what was left. */
export function restSettlement(settlement: Settlement, eventTicker: string): object {
  const { bought, net, fees } = settlement.position;
  const pairs = least(bought.bid.count, bought.ask.count);
  return {
    ticker: settlement.ticker,
    event_ticker: eventTicker,
    exchange_index: settlement.shard,
    market_result: resultOf(settlement.payout),
    yes_count_fp: contracts(pairs + (net > 0n ? net : 0n)),
    no_count_fp: contracts(pairs + (net < 0n ? -net : 0n)),
    yes_total_cost_dollars: money(bought.bid.cost),
    no_total_cost_dollars: money(bought.ask.cost),
    revenue: cents(settlement.revenue),
    value: cents(settlement.payout),
    fee_cost: money(fees),
    settled_time: time(settlement.atMs),
  };
}
