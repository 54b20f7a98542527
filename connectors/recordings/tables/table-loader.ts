import { ONE } from '#base/money/index.ts';
import type { Venue } from '#markets/venues.ts';
import { Unreadable } from '../../frames/fields.ts';
import type { StatedPair } from '../catalog.ts';
import { Columns, type Column } from '../csv/columns.ts';
import {
  marketColumn,
  marketConstant,
  marketReader,
  NO_MARKET,
  priceReader,
  timeColumn,
  timeReader,
} from '../csv/row-readers.ts';
import type { Row } from '../csv/table.ts';
import type { Cells, Table } from '../csv/whole-table.ts';
import { describeCount, limits } from '../limits.ts';
import type { SeriesRow } from '../own-data.ts';
import { refuseLine, refuseSize } from '../problems.ts';
import { eventNamedBy, isOwnLayout, legsOf, type Leg } from './layout.ts';
import { pricesReader } from './leg-prices.ts';
import { MarketFacts } from './market-facts.ts';
import { SortedPrices } from './sorted-prices.ts';
import { TableMarkets, type TableMarket } from './table-markets.ts';

/** Takes one of a row's markets, and gives nothing where the row leaves it blank. */
type LegReader = (row: Row, twin?: TableMarket) => TableMarket | undefined;

/** One pass over a table of prices: its rows go to the sorter, and what they say of markets stays here. */
export class TableLoader {
  readonly prices = new SortedPrices();
  readonly markets: TableMarkets;
  readonly pairs = new Map<string, StatedPair & { line: number }>();
  readonly series: SeriesRow[] = [];
  /** Markets that no column names, which therefore take the file's name. */
  readonly unnamed = new Set<string>();
  firstCrossedLine: number | undefined;
  readonly #file: string;
  readonly #columns: Columns;
  readonly #cells: Cells;
  readonly #facts: MarketFacts;
  readonly #legs: readonly LegReader[];
  /** No row may lack these, since a row that was cut off must not read as an empty side. */
  readonly #required: readonly (readonly [name: string, index: number])[];

  constructor(file: string, table: Table, cells: Cells, idOfFile: (venue: string) => string) {
    const { header, map } = table;
    const columns = new Columns(header.columns, map);
    const legs = legsOf(columns);
    [this.#file, this.#columns, this.#cells] = [file, columns, cells];
    this.markets = new TableMarkets(file);
    this.#facts = new MarketFacts(columns, cells);
    const side = sideColumn(file, table, columns);
    this.#legs = legs.map((leg) => this.#legReader(leg, side, idOfFile));
    this.#required = legs
      .flatMap(({ venue, bid, ask, price }) => [
        timeColumn(columns, venue),
        marketColumn(columns, venue),
        bid,
        ask,
        price,
      ])
      .flatMap((column) => (column ? [[column.name, header.columns.indexOf(column.name)] as const] : []));
    if (columns.doubt) throw refuseLine(file, header.line, columns.doubt);
  }

  take(row: Row): void {
    for (const [name, index] of this.#required) {
      if (index >= row.cellCount)
        throw new Unreadable(`the row ends before its ${name} column. Complete it or remove it`);
    }
    const first = this.#legs[0]!(row);
    const second = this.#legs[1]?.(row, first);
    if (first && second) this.#pair(row, first.id, second.id);
    else if (!first && !second) throw new Unreadable(NO_MARKET);
  }

  #pair(row: Row, kalshi: string, polymarket: string): void {
    const [key, inverted] = [`${kalshi} ${polymarket}`, this.#facts.isInverted(row)];
    const known = this.pairs.get(key);
    if (!known) this.pairs.set(key, { kalshi, polymarket, inverted, line: row.line });
    else if (known.inverted !== inverted)
      throw new Unreadable(`the pair has the other direction on line ${known.line}`);
  }

  #legReader(leg: Leg, side: Column | undefined, idOfFile: (venue: string) => string): LegReader {
    const [columns, cells, { venue }] = [this.#columns, this.#cells, leg];
    const idColumn = marketColumn(columns, venue);
    const isNamed = idColumn !== undefined || marketConstant(columns, venue) !== undefined;
    const fileId = isNamed ? undefined : idOfFile(venue ?? columns.constant('venue')!.toLowerCase());
    if (fileId !== undefined) this.unnamed.add(fileId);
    const idNamesEvent = venue !== undefined || /ticker|slug/.test(idColumn?.meaning ?? '');
    const [marketIdOf, timeOf] = [marketReader(columns, venue), timeReader(columns, cells.times, venue)];
    const pricesOf = pricesReader(leg, columns, cells.numbers, side);
    const facts = new MarketFacts(columns, cells, venue);
    const takeSportsbook = this.#sportsbookReader(facts, venue);

    return (row, twin) => {
      const marketId = fileId ?? marketIdOf(row);
      const { bids, asks, price } = pricesOf(row);
      if (marketId === undefined) {
        if (bids.length + asks.length > 0 || price !== undefined) throw new Unreadable(NO_MARKET);
        return undefined;
      }
      let market = this.markets.get(marketId);
      if (!market) {
        market = this.markets.add(marketId);
        market.guessedTerms = twin
          ? {
              eventId: twin.guessedTerms.eventId ?? twin.id,
              title: /:\d+$/.test(marketId) ? `Twin of ${twin.id}` : undefined,
            }
          : { eventId: idNamesEvent ? eventNamedBy(marketId) : undefined };
      }
      const [atMs, { line }, result] = [timeOf(row), row, facts.result(row)];
      market.take(atMs, line, result, facts.endsAtMs(row));
      const terms = this.markets.termsIn(row, facts);
      this.prices.add({ atMs, line, market: market.index, terms, bids, asks, price }, result !== undefined);
      if (bids[0] && asks[0] && bids[0][0] > asks[0][0]) this.firstCrossedLine ??= line;
      takeSportsbook?.(row, marketId, atMs);
      return market;
    };
  }

  #sportsbookReader(
    facts: MarketFacts,
    venue: Venue | undefined,
  ): ((row: Row, marketId: string, atMs: number) => void) | undefined {
    const column = (venue && this.#columns.find('sportsbook', venue)) ?? this.#columns.find('sportsbook');
    if (!column) return undefined;
    const probabilityOf = priceReader(column, this.#cells.numbers, 'sportsbook');
    // A twin quoted earlier than the row must not learn the odds any earlier.
    const rowTimeOf = timeReader(
      this.#columns,
      this.#cells.times,
      column.venue ?? legsOf(this.#columns)[0]!.venue,
    );
    return (row, marketId, atMs) => {
      const probability = probabilityOf(row);
      if (probability === undefined) return;
      const value = facts.inOwnTerms(row, column, probability) / ONE;
      const point = { atMs: Math.max(atMs, rowTimeOf(row)), name: 'sportsbook', value, marketId };
      if (this.series.push(point) <= limits.heldLines) return;
      throw refuseSize(
        this.#file,
        `it has more than ${describeCount(limits.heldLines)} sportsbook probabilities`,
      );
    };
  }
}

/** `outcome` may be whose prices a row holds or how its market settled, and a wrong guess would go unnoticed. */
function sideColumn(file: string, { header, map }: Table, columns: Columns): Column | undefined {
  const column = columns.find('side');
  if (!column || map.side !== undefined) return column;
  if (isOwnLayout(header.columns)) return undefined;
  const { name } = column;
  const choices = `side=${name} if it says whether a row's prices are for YES or NO, result=${name} if it says how the market settled, or side= to pass over it`;
  throw refuseLine(file, header.line, `the column ${name} can be read in two ways. Give --map ${choices}`);
}
