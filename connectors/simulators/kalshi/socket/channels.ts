import { UNIT } from '../../common/decimal.ts';
import type { FrameKind } from '../../common/peer.ts';
import type { ExchangeEvent, Milestone } from '../exchange/exchange.ts';
import { grids } from '../exchange/grids.ts';
import type { Key, Listing, User } from '../exchange/state.ts';
import {
  closeTimeMs,
  feeOverride,
  ladders,
  openInterestOf,
  quoteShape,
  resultOf,
  tradeShape,
} from '../shapes/markets.ts';
import { contracts, dollars, seconds, time } from '../shapes/numbers.ts';
import { socketFill, socketOrder, socketPosition } from '../shapes/portfolio.ts';

/** Whether a channel's frames carry `seq`, and which faults can strike them. */
export const channels = {
  orderbook_delta: { isNumbered: true, kind: 'book' },
  trade: { isNumbered: true, kind: 'data' },
  market_lifecycle_v2: { isNumbered: true, kind: 'data' },
  ticker: { isNumbered: false, kind: 'data' },
  fill: { isNumbered: false, kind: 'fill' },
  user_orders: { isNumbered: false, kind: 'data' },
  market_positions: { isNumbered: false, kind: 'data' },
} as const satisfies Record<string, { isNumbered: boolean; kind: FrameKind }>;

export type Channel = keyof typeof channels;

export const channelByEvent: Readonly<Record<ExchangeEvent['kind'], Channel>> = {
  level: 'orderbook_delta',
  trade: 'trade',
  lifecycle: 'market_lifecycle_v2',
  eventFees: 'market_lifecycle_v2',
  ticker: 'ticker',
  fill: 'fill',
  order: 'user_orders',
  position: 'market_positions',
};

export interface Message {
  readonly type: string;
  readonly msg: object;
}

function namesOf(listing: Listing): object {
  return { market_ticker: listing.script.key, market_id: listing.uuid };
}

/** An empty side's key is absent. */
export function snapshotOf(listing: Listing, useYesPrice: boolean): Message {
  const { yes, no } = ladders(listing, { useYesPrice });
  const sides = {
    ...(yes.length > 0 && { yes_dollars_fp: yes }),
    ...(no.length > 0 && { no_dollars_fp: no }),
  };
  return { type: 'orderbook_snapshot', msg: { ...namesOf(listing), ...sides } };
}

/** Undefined when the event is someone else's business. */
export function messageFor(event: ExchangeEvent, key: Key, useYesPrice: boolean): Message | undefined {
  const { listing } = event;
  const nowMs = Date.now();
  const isOwn = (user: User, { subaccount }: { subaccount: number }): boolean =>
    user.id === key.userId && subaccount === (key.subaccount ?? subaccount);
  switch (event.kind) {
    case 'level': {
      const { change, cause } = event;
      const isOurs = cause && isOwn(cause.user, cause.order) && cause.order.side === change.side;
      const msg = {
        ...namesOf(listing),
        side: change.side === 'bid' ? 'yes' : 'no',
        price_dollars: dollars(change.side === 'bid' || useYesPrice ? change.price : UNIT - change.price),
        delta_fp: contracts(change.after - change.before),
        client_order_id: (isOurs && cause.order.clientId) || undefined,
        ts: time(nowMs),
        ts_ms: nowMs,
      };
      return { type: 'orderbook_delta', msg };
    }
    case 'trade': {
      const { ticker, atMs } = event.trade;
      return {
        type: 'trade',
        msg: { ...tradeShape(event.trade), market_ticker: ticker, ts: seconds(atMs), ts_ms: atMs },
      };
    }
    case 'ticker':
      return { type: 'ticker', msg: tickerOf(listing, nowMs) };
    case 'lifecycle': {
      const msg = {
        event_type: event.milestone,
        market_ticker: listing.script.key,
        ...detailsOf(event.milestone, listing),
      };
      return { type: 'market_lifecycle_v2', msg };
    }
    case 'eventFees':
      return {
        type: 'event_fee_update',
        msg: { event_ticker: listing.script.eventKey, ...feeOverride(listing) },
      };
    case 'fill':
      return isOwn(event.user, event.fill)
        ? { type: 'fill', msg: socketFill(event.fill, event.order, event.position) }
        : undefined;
    case 'order':
      return isOwn(event.user, event.order)
        ? { type: 'user_order', msg: socketOrder(event.order, event.user) }
        : undefined;
    default:
      return isOwn(event.user, event.position)
        ? { type: 'market_position', msg: socketPosition(event.position, event.user) }
        : undefined;
  }
}

function tickerOf(listing: Listing, nowMs: number): object {
  return {
    ...namesOf(listing),
    ...quoteShape(listing),
    price_dollars: dollars(listing.lastPrice),
    dollar_volume: Number(listing.volume / UNIT / 2n),
    dollar_open_interest: Number(openInterestOf(listing.volume) / UNIT / 2n),
    last_trade_size_fp: contracts(listing.lastCount),
    ts: seconds(nowMs),
    ts_ms: nowMs,
    time: time(nowMs),
  };
}

function detailsOf(milestone: Milestone, listing: Listing): object | undefined {
  const { script, settlement } = listing;
  const grid = { price_level_structure: listing.grid, price_ranges: grids[listing.grid] };
  const close = { close_ts: seconds(closeTimeMs(listing)) };
  return {
    created: {
      ...grid,
      ...close,
      open_ts: seconds(script.opensAtMs),
      exchange_index: listing.shard,
      additional_metadata: { title: script.question, event_ticker: script.eventKey },
    },
    activated: { is_deactivated: false },
    deactivated: { is_deactivated: true },
    close_date_updated: close,
    price_level_structure_updated: grid,
    determined: settlement && {
      result: resultOf(settlement.payout),
      settlement_value: dollars(settlement.payout),
      determination_ts: seconds(settlement.atMs),
    },
    settled: settlement && { settled_ts: seconds(settlement.atMs) },
  }[milestone];
}
