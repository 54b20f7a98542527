import { venues, type Venue } from '#markets/venues.ts';
import type { Field } from '../csv/column-names.ts';
import { withoutUnit, type Column, type Columns } from '../csv/columns.ts';
import type { Needs } from '../csv/find-table.ts';
import { timeColumn } from '../csv/row-readers.ts';
import { resultFields } from './market-facts.ts';

/** The columns of one market's prices in a row. It has a venue when their names do. */
export interface Leg {
  readonly venue: Venue | undefined;
  readonly bid: Column | undefined;
  readonly ask: Column | undefined;
  /** Only where there are no quotes. */
  readonly price: Column | undefined;
}

export function legsOf(columns: Columns): Leg[] {
  const legOf = (venue: Venue | undefined): Leg => {
    const first = (...fields: Field[]): [Column, Field] | undefined =>
      fields
        .values()
        .map((field) => [columns.find(field, venue), field])
        .find((found): found is [Column, Field] => found[0] !== undefined);
    // Whatever its header, a column is read as the field that it was found for.
    const [bid, ask] = [first('bid', 'no_ask', 'bids'), first('ask', 'no_bid', 'asks', 'no_bids')].map(
      (found) => found && { ...found[0], meaning: found[1] },
    );
    return { venue, bid, ask, price: (bid ?? ask) ? undefined : columns.find('price', venue) };
  };
  const plain = legOf(undefined);
  if (plain.bid && plain.ask) return [plain];
  const named = venues.map(legOf).filter(({ bid, ask, price }) => bid ?? ask ?? price);
  return named.length === 0 || (named.length === 1 && plain.price) ? [plain] : named;
}

export const priceTableNeeds: Needs = (columns) => {
  const legs = legsOf(columns);
  const needs: Record<string, unknown> = { time: legs.every(({ venue }) => timeColumn(columns, venue)) };
  if (!legs[0]!.venue)
    needs.market = columns.find('market') ?? columns.constant('market') ?? columns.constant('venue');
  for (const { venue, bid, ask, price } of legs) {
    const prefix = venue ? `${venue}_` : '';
    needs[`${prefix}bid`] = bid ?? price;
    needs[`${prefix}ask`] = ask ?? price;
  }
  return needs;
};

/** Vigil's own quote file, in which a row with a result settles its market there and then. */
export const isOwnLayout = (names: readonly string[]): boolean =>
  ['time', 'market', 'bid', 'ask'].every((own) => names.some((name) => withoutUnit(name) === own));

/** Headers that look as if they held a size or a result, when no column was taken for one. */
export function unreadColumns(names: readonly string[], columns: Columns): [field: Field, name: string][] {
  const lookalikes: [Field, RegExp][] = [
    ['bid_size', /^bid_?(size|vol|depth|amount|contracts|shares)/],
    ['ask_size', /^ask_?(size|vol|depth|amount|contracts|shares)/],
    ['result', /^(result|outcome$|resolution$|settlement$|payout$)/],
  ];
  const resultIsRead = resultFields.some(([field]) => columns.find(field));
  return lookalikes.flatMap(([field, pattern]) => {
    const isSettled =
      columns.isMapped(field) ||
      (field === 'result' ? resultIsRead || columns.isMapped('side') : columns.find(field));
    const name = isSettled ? undefined : names.find((each) => pattern.test(each));
    return name === undefined ? [] : [[field, name]];
  });
}

/** The event that a Kalshi ticker or a dated Polymarket slug names. Markets of one event rise and fall together. */
export function eventNamedBy(marketId: string): string | undefined {
  const ticker = /^kalshi:([A-Z\d]+-\d[A-Z\d]*)-./.exec(marketId);
  // At Polymarket US a slug starts with its kind of contract, such as `aec-` or `tsc-`.
  return (ticker ?? /^polymarket:(?:[a-z]{1,5}c-)?([a-z\d-]+?-\d{4}-\d\d-\d\d)(?:-|$)/.exec(marketId))?.[1];
}
