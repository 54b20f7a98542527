import type { MarketEvent, MarketFeed } from '#markets/events.ts';
import type { StatedPair } from './catalog.ts';
import type { ColumnMap, ReadOptions } from './csv/column-map.ts';
import { findRecordings } from './find.ts';
import type { Context } from './formats/format.ts';
import { describeCount } from './limits.ts';
import { Listings } from './listings.ts';
import { mergeTapes } from './merge.ts';
import type { SeriesRow } from './own-data.ts';
import { HeldResults } from './results.ts';
import { checkOpening } from './tape.ts';

/** Enough to cover a small file whole, and still an instant for a large one. */
const EVENTS_INSPECTED = 2_000;

export interface Inspection {
  /** Absolute paths, which `openRecordings` reads just as it would the paths given. */
  readonly files: string[];
  readonly warnings: string[];
  readonly pairs: StatedPair[];
  /** What the tables carry besides prices, in order of time. So far that is the series `sportsbook`. */
  readonly series: SeriesRow[];
}

export interface FeedOptions {
  /** Told how much has been read, from 0 to 1. */
  readonly onProgress?: ((share: number) => void) | undefined;
}

/** Dispose of it, which frees the temporary files of its tables. */
export interface LoadedRecordings extends Inspection, Disposable {
  open(options?: FeedOptions): MarketFeed;
}

/** Finds the recordings that the paths stand for, and refuses those whose opening shows them to be unusable. */
export function inspectRecordings(
  paths: readonly string[],
  { map = {} }: ReadOptions = {},
): Promise<Inspection> {
  return inspect(paths, map, undefined);
}

/** Inspects recordings for feeds that follow at once, so that each table is parsed and sorted only one time. */
export async function loadRecordings(
  paths: readonly string[],
  { map = {} }: ReadOptions = {},
): Promise<LoadedRecordings> {
  const kept: Context['kept'] = new Map();
  const dispose = (): void => {
    for (const { prices } of kept.values()) prices.close();
    kept.clear();
  };
  try {
    const inspection = await inspect(paths, map, kept);
    return {
      ...inspection,
      open: (options = {}) => ({
        [Symbol.asyncIterator]: () => readFeed(inspection.files, map, options, kept),
      }),
      [Symbol.dispose]: dispose,
    };
  } catch (error) {
    dispose();
    throw error;
  }
}

async function inspect(paths: readonly string[], map: ColumnMap, kept: Context['kept']): Promise<Inspection> {
  const warnings = new Set<string>();
  const { recordings, context } = await findRecordings(paths, map, (warning) => warnings.add(warning), kept);
  for (const recording of recordings) {
    await checkOpening(recording, context, { eventsMin: EVENTS_INSPECTED, needsTimes: true });
  }
  const borrowed = [...context.catalog.borrowedResults().keys()];
  if (borrowed.length > 0) {
    const which = `${describeCount(borrowed.length)} of the markets, such as ${borrowed[0]}`;
    warnings.add(
      `For ${which}, only the twin's result is given, and is used. Venues can settle differently.`,
    );
  }
  return {
    files: recordings.map(({ file }) => file),
    warnings: [...warnings],
    pairs: context.catalog.pairs(),
    series: [...context.tables.values()].flatMap(({ series }) => series).sort((a, b) => a.atMs - b.atMs),
  };
}

/** The recordings as one feed. Each pass over it reads them from the start, and gives the same events. */
export function openRecordings(
  paths: readonly string[],
  { map = {}, ...options }: ReadOptions & FeedOptions = {},
): MarketFeed {
  return { [Symbol.asyncIterator]: () => readFeed(paths, map, options, undefined) };
}

async function* readFeed(
  paths: readonly string[],
  map: ColumnMap,
  { onProgress }: FeedOptions,
  kept: Context['kept'],
): AsyncGenerator<MarketEvent[]> {
  const set = await findRecordings(paths, map, () => {}, kept);
  const listings = new Listings(set.context);
  const isListed = (marketId: string): boolean => listings.isListed(marketId);
  let results: HeldResults | undefined;
  for await (const batch of mergeTapes(set, { markMessages: false, needsTimes: true, onProgress })) {
    results ??= new HeldResults(set);
    const feed: MarketEvent[] = [];
    for (const event of batch) {
      if (event.atMs > results.nextAtMs) {
        for (const due of await results.dueBefore(event.atMs, isListed)) listings.take(due, feed);
      }
      if (event.kind === 'tape-end') {
        listings.tapeEnded(event);
        for (const settled of await results.dueAt(event)) listings.take(settled, feed);
      } else if (event.kind !== 'message-end') listings.take(event, feed);
    }
    if (feed.length > 0) yield feed;
  }
  const last: MarketEvent[] = [];
  for (const due of (await results?.dueBefore(Infinity, isListed)) ?? []) listings.take(due, last);
  if (last.length > 0) yield last;
}
