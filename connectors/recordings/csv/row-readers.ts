import type { Price } from '#base/money/index.ts';
import { venueOf, venues, type Venue } from '#markets/venues.ts';
import { readId, unexpected, Unreadable } from '../../frames/fields.ts';
import type { Column, Columns } from './columns.ts';
import type { NumberCells } from './numbers.ts';
import type { Row } from './table.ts';
import type { TimeCells } from './times.ts';

const CLOCK_ALONE = /^\d\d?:\d\d/;
const IDS_CACHED_MAX = 200_000;
const venuesByMeaning: Readonly<Record<string, Venue>> = {
  ticker: 'kalshi',
  market_ticker: 'kalshi',
  condition_id: 'polymarket',
  slug: 'polymarket',
  market_slug: 'polymarket',
};

/** A cell is a slice of a large piece of its file, all of which stays in memory for as long as the slice does. */
export const detached = (text: string): string => structuredClone(text);

export const textIn = (row: Row, column: Column | undefined): string | undefined =>
  column && row.cell(column.name);

/** The column that says when a row became known. A venue's own comes before the row's. */
export function timeColumn(columns: Columns, venue?: Venue): Column | undefined {
  const own = venue && (columns.find('time', venue) ?? columns.find('game_start', venue));
  return own ?? columns.find('time') ?? columns.find('game_start') ?? columns.find('date');
}

export function timeReader(columns: Columns, times: TimeCells, venue?: Venue): (row: Row) => number {
  const { name } = timeColumn(columns, venue)!;
  const date = columns.find('date');
  return (row) => {
    const text = row.cell(name);
    if (text === undefined) throw new Unreadable(`${name} is blank. Fill it in or remove the row`);
    if (name === date?.name) return times.latest(name, text, row.line);
    const day = date && CLOCK_ALONE.test(text) ? row.cell(date.name) : undefined;
    return times.time(name, day === undefined ? text : `${day} ${text}`, row.line);
  };
}

export const NO_MARKET = 'the row names no market. Fill in its id or remove the row';

/** One venue's market in a row of both may also be named by its kind of id, or by a name that the two share. */
export function marketColumn(columns: Columns, venue?: Venue): Column | undefined {
  if (columns.constant('market', venue) !== undefined) return undefined;
  const own = columns.find('market', venue);
  if (own || !venue) return own;
  const meanings = Object.keys(venuesByMeaning).filter((meaning) => venuesByMeaning[meaning] === venue);
  const byKind = meanings.map((meaning) => columns.meaning(meaning)).find(Boolean);
  return byKind ?? (columns.constant('market') === undefined ? columns.find('market') : undefined);
}

export function marketReader(columns: Columns, venue?: Venue): (row: Row) => string | undefined {
  const column = marketColumn(columns, venue);
  if (column) return idReader(columns, column, venue);
  const constant = marketConstant(columns, venue);
  return () => constant;
}

/** The id that the map gives to every row. Where one serves a row of both venues, each market takes its own venue. */
export function marketConstant(columns: Columns, venue?: Venue): string | undefined {
  const given = columns.constant('market', venue) ?? columns.constant('market');
  return given && readMarketId('market', venue ? given.replace(/^\w+/, venue) : given, undefined);
}

/** Gives nothing for a blank cell. An id without its venue takes it from the row, the map or the column's name. */
export function idReader(
  columns: Columns,
  column: Column,
  legVenue?: Venue,
): (row: Row) => string | undefined {
  const venueColumn = legVenue ? undefined : columns.find('venue');
  const usual = legVenue ?? columns.constant('venue') ?? venuesByMeaning[column.meaning];
  const ids = new Map<string, string>();
  return (row) => {
    const text = row.cell(column.name);
    if (text === undefined) return undefined;
    const venue = textIn(row, venueColumn);
    const key = venue === undefined ? text : `${venue}\0${text}`;
    let marketId = ids.get(key);
    if (marketId === undefined) {
      marketId = detached(readMarketId(column.name, text, venue ?? usual));
      if (legVenue && venueOf(marketId) !== legVenue)
        throw unexpected(column.name, text, `an id at ${legVenue}`);
      if (ids.size < IDS_CACHED_MAX) ids.set(detached(key), marketId);
    }
    return marketId;
  };
}

function readMarketId(column: string, cell: string, venueName: string | undefined): string {
  // A column of whole numbers with a blank in it comes out of pandas as 2071554.0.
  const id = readId(column, cell.normalize('NFC').replace(/^(\d+)[.,]0$|\u200b/g, '$1'));
  const marketId = id.replace(/^([a-z]+) ?: ?/i, (_, venue: string) => `${venue.toLowerCase()}:`);
  if (venueOf(marketId)) return marketId;
  if (/^\d[.,]\d+e\+\d+$/i.test(id)) {
    throw unexpected(column, cell, 'the whole id. In a spreadsheet, keep that column as text');
  }
  if (venueName === undefined) {
    const fix = 'Or give --map venue=kalshi or venue=polymarket';
    throw unexpected(
      column,
      cell,
      `an id that names its venue, such as kalshi:TICKER or polymarket:ID. ${fix}`,
    );
  }
  const venue = venues.find((name) => name.startsWith(venueName.toLowerCase()));
  if (!venue) throw unexpected('venue', venueName, venues.join(' or '));
  return `${venue}:${id}`;
}

/** Columns of one `group` share a unit, unless their names state one. */
export function priceReader(
  column: Column | undefined,
  numbers: NumberCells,
  group: string,
): (row: Row) => Price | undefined {
  if (!column) return () => undefined;
  const unit = column.unit === 'dollars' ? undefined : (column.unit ?? numbers.unitOf(group));
  return (row) => {
    const text = row.cell(column.name);
    return text === undefined ? undefined : numbers.price(column.name, text, row.line, unit);
  };
}
