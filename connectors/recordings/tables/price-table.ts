import { setImmediate } from 'node:timers/promises';
import { optionalText } from '../../frames/fields.ts';
import type { FrameEvent } from '../../frames/mapper.ts';
import { stated } from '../catalog.ts';
import type { ColumnMap } from '../csv/column-map.ts';
import { Columns } from '../csv/columns.ts';
import { findTable } from '../csv/find-table.ts';
import { scanTable, type Table } from '../csv/whole-table.ts';
import type { Context, Emit, Recording } from '../formats/format.ts';
import { stemOf } from '../formats/up-down.ts';
import { limits } from '../limits.ts';
import { located, refuseLine } from '../problems.ts';
import { checkUnpackedSize } from '../text/bytes.ts';
import { isOwnLayout, legsOf, priceTableNeeds, unreadColumns } from './layout.ts';
import { tiesBroken, type Observation } from './sorted-prices.ts';
import { TableLoader } from './table-loader.ts';
import type { TableMarket } from './table-markets.ts';

const rowsByReadSize = { small: 100, large: 250 };

/** Quotes or prices in rows of any order, with one market on a row or one at each venue. */
export function priceTable(file: string, opening: readonly string[], map: ColumnMap): Recording | undefined {
  const table = findTable(file, opening, map, priceTableNeeds);
  if (!table) return undefined;
  const columns = new Columns(table.header.columns, map);
  const legs = legsOf(columns);
  const unquoted = legs.filter(({ price }) => price);
  return {
    file,
    columns: table.header.columns,
    booksOptional: unquoted.length === legs.length,
    async *read(context, emit) {
      const loader = context.kept?.get(file) ?? (await load(file, table, context));
      context.kept?.set(file, loader);
      try {
        const settling = share(file, loader, settlesOnItsRow(table, columns), context);
        for (const { price } of unquoted) {
          context.warn(
            `${file}: ${price!.name} is a price without quotes, so it makes no book and no order fills on it.`,
          );
        }
        for (const [field, name] of unreadColumns(table.header.columns, columns)) {
          context.warn(
            `${file}: the column ${name} is not read. If it is the ${field}, give --map ${field}=${name}.`,
          );
        }
        const isQuoted = ({ id }: TableMarket): boolean =>
          !unquoted.some(({ venue = '' }) => id.startsWith(venue));
        const steps = replay(file, loader, { settling, isQuoted }, context, emit);
        while (!steps.next().done) {
          yield;
          // Nothing here waits on a file, so timers and signals would otherwise get no turn.
          await setImmediate();
        }
      } finally {
        if (!context.kept) loader.prices.close();
      }
    },
  };
}

async function load(file: string, table: Table, { catalog, warn }: Context): Promise<TableLoader> {
  await checkUnpackedSize(file, limits.tableBytes);
  const idOfFile = (venue: string): string =>
    catalog.inFile(file).find(({ marketId }) => marketId.startsWith(`${venue}:`))?.marketId ??
    `${venue}:${optionalText(stemOf(file)) ?? 'unnamed'}`;
  let loader: TableLoader | undefined;
  try {
    await scanTable(table, warn, (cells) => {
      loader?.prices.close();
      const current = (loader = new TableLoader(file, table, cells, idOfFile));
      return (row) => current.take(row);
    });
  } catch (error) {
    loader?.prices.close();
    throw error;
  }
  return loader!;
}

/** Elsewhere a result is added to the rows afterwards, and must be kept back until it was known. */
function settlesOnItsRow({ header }: Table, columns: Columns): (market: TableMarket) => boolean {
  if (columns.find('final_result')) return () => false;
  const isOwn = isOwnLayout(header.columns) && header.columns.some((name) => name.startsWith('result'));
  return (market) => isOwn || (market.resultCameLater && market.endsAtMs === undefined);
}

/** Tells the other recordings what the table knows of its markets. Gives those that a row of it settles. */
function share(
  file: string,
  { markets, pairs, series, unnamed, firstCrossedLine }: TableLoader,
  isSettledOnRow: (market: TableMarket) => boolean,
  { catalog, tables, warn }: Context,
): Set<TableMarket> {
  const settling = new Set(markets.all.filter((market) => market.stated && isSettledOnRow(market)));
  for (const market of markets.all) {
    const { id: marketId, stated: row, endsAtMs } = market;
    if (settling.has(market) || (!row && endsAtMs === undefined)) continue;
    try {
      catalog.add({ marketId, terms: {}, result: row?.result, endsAtMs });
    } catch (error) {
      throw located(error, file, row?.line ?? market.last.line);
    }
  }
  for (const { kalshi, polymarket, inverted } of pairs.values())
    catalog.addPair({ kalshi, polymarket, inverted });
  tables.set(file, { series, lastAtMsByMarket: new Map(markets.all.map(({ id, last }) => [id, last.atMs])) });

  const late = settling.values().find(({ stated: row, last }) => last.atMs > row!.atMs);
  if (late) {
    const cause = `the result on line ${late.stated!.line} has already settled ${late.id}`;
    const fix = 'If results were added to the rows afterwards, give --map final_result=result';
    warn(`${file}, line ${late.last.line}: ${cause}. Rows after a market's result are not replayed. ${fix}.`);
  }
  if (firstCrossedLine !== undefined) {
    warn(`${file}, line ${firstCrossedLine}: the bid is above the ask. Such rows are read as they are.`);
  }
  if (unnamed.size > 0)
    warn(`${file} has no market column, so its rows are read as ${[...unnamed].join(' and ')}.`);
  return settling;
}

interface Treatment {
  readonly settling: ReadonlySet<TableMarket>;
  readonly isQuoted: (market: TableMarket) => boolean;
}

/**
 * Emits the rows in order of time, and those of one instant in order of market, so that shuffling a file changes
 * no trade. The markets of one row are one message, unless their times differ.
 */
function* replay(
  file: string,
  { prices, markets, unnamed }: TableLoader,
  { settling, isQuoted }: Treatment,
  { catalog, readSize, onRead, keepsRowOrder }: Context,
  emit: Emit,
): Generator<void, void> {
  const states = markets.all.map((market) => ({
    market,
    isQuoted: isQuoted(market),
    terms: -1,
    atMs: -1,
    line: 0,
  }));
  let events: FrameEvent[] = [];
  let previous: Observation | undefined;
  let count = 0;
  let nextPause = rowsByReadSize[readSize];
  const comesFirst = (a: Observation, b: Observation): number => {
    const [first, second] = [markets.all[a.market]!, markets.all[b.market]!];
    const byResult = Number(first.stated?.line === a.line) - Number(second.stated?.line === b.line);
    return byResult || Number(first.id > second.id) - Number(first.id < second.id);
  };
  for (const observation of keepsRowOrder ? prices.inOrder() : tiesBroken(prices.inOrder(), comesFirst)) {
    const { atMs, line, terms, bids, asks, price } = observation;
    if (previous && (previous.line !== line || previous.atMs !== atMs)) {
      emit(events, previous.atMs, previous.line);
      events = [];
      if (count >= nextPause) {
        nextPause += rowsByReadSize[readSize];
        onRead?.(count / prices.count);
        yield;
      }
    }
    count++;
    previous = observation;
    const state = states[observation.market]!;
    const { id: marketId, stated: result, guessedTerms } = state.market;
    if (state.atMs === atMs && unnamed.has(marketId)) {
      const problem = `it has the time of line ${state.line}, so the file may hold several markets`;
      throw refuseLine(
        file,
        line,
        `${problem}. Give --map market=COLUMN, or market=${marketId} for one market`,
      );
    }
    if (terms !== state.terms) {
      const guessed = state.terms === -1 ? stated(guessedTerms) : {};
      const all = { ...guessed, ...stated(markets.terms[terms]!), ...catalog.get(marketId)?.terms };
      events.push({ kind: 'terms', atMs, marketId, terms: all });
    }
    [state.terms, state.atMs, state.line] = [terms, atMs, line];

    const settles = result?.line === line && settling.has(state.market);
    if (price !== undefined) events.push({ kind: 'trade', atMs, marketId, price, size: 0 });
    else if (state.isQuoted && (!settles || bids.length + asks.length > 0)) {
      events.push({ kind: 'snapshot', atMs, marketId, bids, asks, sampled: true });
    }
    if (settles) events.push({ kind: 'settled', atMs, marketId, ...result.result });
  }
  if (previous) emit(events, previous.atMs, previous.line);
  onRead?.(1);
  yield;
}
