import { CENT, mulDiv, ONE, type Price, type Rate, type Size } from '#base/money/index.ts';
import type { FeeSchedule } from '#markets/fees.ts';
import type { MarketStatus } from '#markets/market.ts';
import type { PriceGrid } from '#markets/price-grid.ts';
import { optionalText, quoted, readFields, readPrice, readSize } from '../../frames/fields.ts';
import { unexpected, Unreadable, type Fields } from '../../frames/fields.ts';
import { readTime } from '../../frames/times.ts';
import type { Catalogued } from '../../venue/connection.ts';
import { idOf, optionalTime, readFlag, readTicker, readWhole } from '../api/fields.ts';
import { readGrid } from '../lifecycle-frames.ts';

const TAKER_RATE: Rate = 70_000;
const DIRECT_MEMBER_CASH_STEP = 100;
const makerRates = new Map<unknown, Rate>([
  ['quadratic', 0],
  ['quadratic_with_maker_fees', 17_500],
  ['quadratic_with_combo_maker_fees', 35_000],
]);
const statuses = new Map<unknown, MarketStatus>([
  ['initialized', 'paused'],
  ['active', 'open'],
  ['inactive', 'paused'],
  ['closed', 'closed'],
  ['determined', 'closed'],
  ['disputed', 'closed'],
  ['amended', 'closed'],
  ['finalized', 'settled'],
]);

export interface MarketRow {
  readonly ticker: string;
  readonly eventTicker: string;
  readonly subtitle: string | undefined;
  readonly rules: string;
  readonly status: MarketStatus;
  readonly openAtMs: number | undefined;
  readonly closeAtMs: number;
  readonly shard: number;
  readonly grid: PriceGrid;
  readonly dayVolume: Size;
  readonly volume: Size;
  readonly result: Catalogued['result'];
  /** The market is final, but this result means nothing to us. */
  readonly unknownResult: string | undefined;
  /** Why Vigil does not trade it. */
  readonly unsupported: string | undefined;
}

interface FeeTerms {
  readonly feeType: unknown;
  readonly feeMultiplier: unknown;
}

export interface EventRow extends FeeTerms {
  readonly ticker: string;
  readonly seriesTicker: string;
  readonly title: string | undefined;
  readonly category: string | undefined;
  readonly exclusive: boolean;
}

export interface SeriesRow extends FeeTerms {
  readonly ticker: string;
  readonly category: string | undefined;
  /** Its category too, all in lower case. */
  readonly tags: readonly string[];
}

function payoutOf({ result, settlement_value_dollars: value }: Fields): Price | undefined {
  if (result === 'yes') return ONE;
  if (result === 'no') return 0;
  return result === 'scalar' && value != null ? readPrice('settlement_value_dollars', value) : undefined;
}

function whyUnsupported(row: Fields, ticker: string): string | undefined {
  if (ticker.startsWith('KXMVE') || row.mve_collection_ticker) return 'it is a combo';
  if (row.settlement_bounds_type === 'floor') return 'it pays part of its settlement early';
  const notional = row.notional_value_dollars;
  const paysOne = notional === undefined || readSize('notional_value_dollars', notional) === ONE;
  return paysOne ? undefined : 'its contract is not worth one dollar';
}

export function readMarketRow(value: unknown): MarketRow {
  const row = readFields('a market', value);
  const ticker = readTicker('ticker', row.ticker);
  const status = statuses.get(row.status);
  if (!status) throw unexpected('status', row.status, 'a known status');
  const grid = readGrid(row.price_ranges);
  if (grid.length === 0) throw new Unreadable('price_ranges is empty');
  const closeAtMs = readTime('close_time', row.close_time);
  const payout = status === 'settled' ? payoutOf(row) : undefined;
  const isUnknown = status === 'settled' && payout === undefined;
  return {
    ticker,
    eventTicker: readTicker('event_ticker', row.event_ticker),
    subtitle: optionalText(row.yes_sub_title),
    rules: [row.rules_primary, row.rules_secondary].flatMap((text) => optionalText(text) ?? []).join('\n\n'),
    status: isUnknown ? 'closed' : status,
    openAtMs: optionalTime('open_time', row.open_time),
    closeAtMs,
    // Records from before there were shards have no index.
    shard: readWhole('exchange_index', row.exchange_index ?? 0),
    grid,
    dayVolume: readSize('volume_24h_fp', row.volume_24h_fp),
    volume: readSize('volume_fp', row.volume_fp),
    result:
      payout === undefined
        ? undefined
        : { payout, atMs: optionalTime('settlement_ts', row.settlement_ts) ?? closeAtMs },
    unknownResult: isUnknown ? quoted(row.result) : undefined,
    unsupported: whyUnsupported(row, ticker),
  };
}

export function readEventRow(value: unknown): EventRow {
  const row = readFields('an event', value);
  return {
    ticker: readTicker('event_ticker', row.event_ticker),
    seriesTicker: readTicker('series_ticker', row.series_ticker),
    title: optionalText(row.title),
    category: optionalText(row.category),
    exclusive: readFlag('mutually_exclusive', row.mutually_exclusive),
    feeType: optionalText(row.fee_type_override),
    feeMultiplier: row.fee_multiplier_override,
  };
}

export function readSeriesRow(value: unknown): SeriesRow {
  const row = readFields('a series', value);
  return {
    ticker: readTicker('ticker', row.ticker),
    category: optionalText(row.category),
    tags: [row.category, row.tags].flat().flatMap((tag) => optionalText(tag)?.toLowerCase() ?? []),
    feeType: row.fee_type,
    feeMultiplier: row.fee_multiplier,
  };
}

function feesOf(event: FeeTerms, series: FeeTerms): FeeSchedule {
  const type = event.feeType ?? series.feeType;
  const makerRate = makerRates.get(type);
  if (makerRate === undefined) throw new Unreadable(`its fee type, ${quoted(type)}, has no known formula`);
  const multiplier = readSize('fee_multiplier', event.feeMultiplier ?? series.feeMultiplier);
  return {
    formula: 'kalshi',
    takerRate: mulDiv(TAKER_RATE, multiplier, ONE, 'up'),
    makerRate: mulDiv(makerRate, multiplier, ONE, 'up'),
    cashStep: DIRECT_MEMBER_CASH_STEP,
  };
}

/** Throws `Unreadable`, with the reason, for a market that Vigil does not trade. */
export function cataloguedOf(row: MarketRow, event: EventRow, series: SeriesRow): Catalogued {
  if (row.unsupported) throw new Unreadable(row.unsupported);
  const category = series.category ?? event.category;
  const market = {
    id: idOf(row.ticker),
    venue: 'kalshi',
    title: [...new Set([event.title, row.subtitle])].filter(Boolean).join(': ') || row.ticker,
    eventId: idOf(event.ticker),
    exclusive: event.exclusive,
    ...(category && { category }),
    ...(row.rules && { rules: row.rules }),
    closeAtMs: row.closeAtMs,
    shard: row.shard,
    grid: row.grid,
    minSize: CENT,
    sizeStep: CENT,
    fees: feesOf(event, series),
  } as const;
  return { market, status: row.status, openAtMs: row.openAtMs, result: row.result };
}
