import { depthOf, type Level } from '../../common/book.ts';
import { decimalText, least, type Micros, PENNY, roundTo, UNIT } from '../../common/decimal.ts';
import type { Trade } from '../exchange/exchange.ts';
import { grids } from '../exchange/grids.ts';
import { isCombo } from '../exchange/listings.ts';
import type { Listing } from '../exchange/state.ts';
import { contracts, dollars, time } from './numbers.ts';

const sources = [{ name: 'The simulator', url: 'https://example.com/results' }];
const dayVolumeMax = 180_000n * UNIT;

export function resultOf(payout: Micros): 'yes' | 'no' | 'scalar' {
  return payout === UNIT ? 'yes' : payout === 0n ? 'no' : 'scalar';
}

export function closeTimeMs(listing: Listing): number {
  return listing.closedAtMs ?? listing.script.closesAtMs;
}

export function openInterestOf(volume: Micros): Micros {
  return roundTo(volume / 4n, PENNY, 'down');
}

function categoryOf({ script }: Listing): string {
  return {
    Weather: 'Climate and Weather',
    Science: 'Science and Technology',
    Politics: 'Elections',
    Sports: 'Sports',
    Economics: 'Economics',
  }[script.category];
}

export function seriesShape(
  listing: Listing,
): { category: string; tags: string[] } & Record<string, unknown> {
  return {
    ticker: listing.script.seriesKey,
    title: listing.script.eventTitle,
    frequency: 'custom',
    category: categoryOf(listing),
    tags: [listing.script.category],
    settlement_sources: sources,
    contract_url: 'https://example.com/contract',
    contract_terms_url: 'https://example.com/terms',
    fee_type: listing.seriesFees.type,
    fee_multiplier: Number(decimalText(listing.seriesFees.multiplier)),
    additional_prohibitions: [],
    exchange_index: listing.shard,
  };
}

export function feeOverride({ eventFees }: Listing): object | undefined {
  return (
    eventFees && {
      fee_type_override: eventFees.type,
      fee_multiplier_override: Number(decimalText(eventFees.multiplier)),
    }
  );
}

export function eventShape(listing: Listing): object {
  const { script } = listing;
  return {
    event_ticker: script.eventKey,
    series_ticker: script.seriesKey,
    title: script.eventTitle,
    sub_title: '',
    category: categoryOf(listing),
    mutually_exclusive: script.candidate !== undefined,
    collateral_return_type: script.candidate === undefined ? '' : 'MECNET',
    settlement_sources: sources,
    exchange_index: listing.shard,
    ...feeOverride(listing),
  };
}

/** An empty side reads as a bid of 0 or an ask of 1. */
function topOf(listing: Listing): { bid: Level; ask: Level } {
  const { bids, asks } = depthOf(listing.book);
  return { bid: bids[0] ?? [0n, 0n], ask: asks[0] ?? [UNIT, 0n] };
}

export function quoteShape(listing: Listing): object {
  const { bid, ask } = topOf(listing);
  return {
    yes_bid_dollars: dollars(bid[0]),
    yes_bid_size_fp: contracts(bid[1]),
    yes_ask_dollars: dollars(ask[0]),
    yes_ask_size_fp: contracts(ask[1]),
    volume_fp: contracts(listing.volume),
    open_interest_fp: contracts(openInterestOf(listing.volume)),
  };
}

export function marketShape(listing: Listing): object {
  const { script, settlement } = listing;
  const { bid, ask } = topOf(listing);
  return {
    ticker: script.key,
    event_ticker: script.eventKey,
    market_type: 'binary',
    title: script.question,
    yes_sub_title: script.candidate ?? 'Yes',
    no_sub_title: script.candidate ?? 'Yes',
    status: listing.status,
    exchange_index: listing.shard,
    created_time: time(script.opensAtMs),
    updated_time: time(settlement?.atMs ?? script.opensAtMs),
    open_time: time(script.opensAtMs),
    close_time: time(closeTimeMs(listing)),
    expected_expiration_time: time(script.closesAtMs),
    latest_expiration_time: time(script.closesAtMs),
    settlement_timer_seconds: 0,
    can_close_early: true,
    ...quoteShape(listing),
    no_bid_dollars: dollars(UNIT - ask[0]),
    no_ask_dollars: dollars(UNIT - bid[0]),
    last_price_dollars: dollars(listing.lastPrice),
    previous_price_dollars: '0.0000',
    previous_yes_bid_dollars: '0.0000',
    previous_yes_ask_dollars: '0.0000',
    volume_24h_fp: contracts(settlement ? 0n : least(listing.volume, dayVolumeMax)),
    notional_value_dollars: '1.0000',
    price_level_structure: listing.grid,
    price_ranges: grids[listing.grid],
    rules_primary: `${script.question} If so, the market resolves to Yes.`,
    rules_secondary: 'This market is fictional.',
    expiration_value: '',
    result: settlement ? resultOf(settlement.payout) : '',
    ...(settlement && {
      settlement_value_dollars: dollars(settlement.payout),
      settlement_ts: time(settlement.atMs),
    }),
    ...(isCombo(listing) && { mve_collection_ticker: script.seriesKey }),
  };
}

/** Both lists are bids with the best last. NO's are in NO's price, unless `useYesPrice`. */
export function ladders(
  listing: Listing | undefined,
  { depth = 0, useYesPrice = false } = {},
): { yes: string[][]; no: string[][] } {
  const { bids, asks } = listing ? depthOf(listing.book) : { bids: [], asks: [] };
  const ladder = (levels: readonly Level[], mirrored: boolean): string[][] =>
    levels
      .slice(0, depth || undefined)
      .map(([price, size]) => [dollars(mirrored ? UNIT - price : price), contracts(size)])
      .toReversed();
  return { yes: ladder(bids, false), no: ladder(asks, !useYesPrice) };
}

export function tradeShape(trade: Trade): object {
  const outcome = trade.takerSide === 'bid' ? 'yes' : 'no';
  return {
    trade_id: trade.id,
    count_fp: contracts(trade.count),
    yes_price_dollars: dollars(trade.price),
    no_price_dollars: dollars(UNIT - trade.price),
    taker_side: outcome,
    taker_outcome_side: outcome,
    taker_book_side: trade.takerSide,
    is_block_trade: false,
  };
}
