import { formatPrice, formatSize } from '#base/money/index.ts';
import type { Level } from '#markets/book.ts';
import type { MarketEvent, NewsEvent } from '#markets/events.ts';
import { resultSources } from '#markets/market.ts';
import { venueOf } from '#markets/venues.ts';
import { optionalText, readAmount, readId, readLevels, readPrice, readSize } from '../../frames/fields.ts';
import { isQuote, unexpected, type Fields } from '../../frames/fields.ts';
import type { FrameEvent } from '../../frames/mapper.ts';
import type { PastCandle } from '../../venue/connection.ts';
import { readFlag, readTerms, termsFields } from './terms.ts';

export type RecordedEvent = Exclude<MarketEvent, NewsEvent>;

const KINDS = [
  'listed',
  'snapshot',
  'level',
  'delta',
  'gap',
  'trade',
  'status',
  'settled',
  'candle',
  'end',
] as const;
const SIDES = ['bid', 'ask'] as const;

function lineOf(atMs: number, kind: (typeof KINDS)[number], market?: string, fields?: Fields): string {
  return `${JSON.stringify({ at: new Date(atMs).toISOString(), kind, market, ...fields })}\n`;
}

export function eventLine(event: RecordedEvent): string {
  return lineOf(event.atMs, event.kind, event.marketId, fieldsOf(event));
}

/** Kept for whoever studies the file. A replay passes over it, since it shows no order that could be met. */
export function candleLine(marketId: string, { endMs, open, high, low, close, volume }: PastCandle): string {
  return lineOf(endMs, 'candle', marketId, {
    open: formatPrice(open),
    high: formatPrice(high),
    low: formatPrice(low),
    close: formatPrice(close),
    volume: formatSize(volume),
  });
}

/** Until this time the books stood as they were last shown. */
export const endLine = (atMs: number): string => lineOf(atMs, 'end');

const pairsOf = (levels: readonly Level[]): string[][] =>
  levels.map(([price, size]) => [formatPrice(price), formatSize(size)]);

function fieldsOf(event: RecordedEvent): Fields {
  switch (event.kind) {
    case 'listed':
      return termsFields(event.market);
    case 'snapshot':
      return { bids: pairsOf(event.bids), asks: pairsOf(event.asks), sampled: event.sampled };
    case 'gap':
      return { reason: event.reason };
    case 'trade':
      return {
        price: formatPrice(event.price),
        size: formatSize(event.size),
        restingSide: event.restingSide,
      };
    case 'status':
      return { status: event.status };
    case 'settled':
      return { payout: formatPrice(event.payout), source: event.source };
    default:
      return { side: event.side, price: formatPrice(event.price), size: formatSize(event.size) };
  }
}

function oneOf<Choice extends string>(name: string, value: unknown, choices: readonly Choice[]): Choice {
  const choice = choices.find((each) => each === value);
  if (choice === undefined) throw unexpected(name, value, `one of ${choices.join(', ')}`);
  return choice;
}

/** A line's event, if it has one. Fields that it does not know are passed over, but not kinds. */
export function readEvent(fields: Fields, atMs: number): FrameEvent | undefined {
  const kind = oneOf('kind', fields.kind, KINDS);
  if (kind === 'end' || kind === 'candle') return undefined;
  const marketId = readId('market', fields.market);
  if (!venueOf(marketId)) throw unexpected('market', marketId, 'kalshi: or polymarket:, then an id');

  switch (kind) {
    case 'listed':
      return { kind: 'terms', atMs, marketId, terms: readTerms(fields) };
    case 'snapshot': {
      const [bids, asks] = [readLevels('bids', fields.bids), readLevels('asks', fields.asks)];
      return { kind, atMs, marketId, bids, asks, sampled: readFlag('sampled', fields.sampled) };
    }
    case 'gap':
      return { kind, atMs, marketId, reason: optionalText(fields.reason) ?? 'messages were lost' };
    case 'trade': {
      const [price, size] = [readPrice('price', fields.price), readSize('size', fields.size)];
      if (fields.restingSide == null) return { kind, atMs, marketId, price, size };
      return {
        kind,
        atMs,
        marketId,
        price,
        size,
        restingSide: oneOf('restingSide', fields.restingSide, SIDES),
      };
    }
    case 'status':
      return { kind, atMs, marketId, status: oneOf('status', fields.status, ['open', 'paused', 'closed']) };
    case 'settled': {
      const source = oneOf('source', fields.source, resultSources);
      return { kind, atMs, marketId, payout: readPrice('payout', fields.payout), source };
    }
    default: {
      const [side, price] = [oneOf('side', fields.side, SIDES), readPrice('price', fields.price)];
      const size = (kind === 'delta' ? readAmount : readSize)('size', fields.size);
      return isQuote(price) ? { kind, atMs, marketId, side, price, size } : undefined;
    }
  }
}
