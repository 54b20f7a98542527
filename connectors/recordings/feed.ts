import type { MarketEvent, MarketFeed } from '#markets/events.ts';
import type { StatedPair } from './catalog.ts';
import type { ReadOptions } from './csv/column-map.ts';
import { findRecordings, type RecordingSet } from './find.ts';
import type { Context } from './formats/format.ts';
import { describeCount } from './limits.ts';
import { Listings } from './listings.ts';
import { mergeTapes } from './merge.ts';
import type { SeriesRow } from './own-data.ts';
import type { Warn } from './problems.ts';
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
export async function inspectRecordings(
  paths: readonly string[],
  { map = {} }: ReadOptions = {},
): Promise<Inspection> {
  const { warnings, warn } = collectWarnings();
  return { ...(await inspect(await findRecordings(paths, map, warn), EVENTS_INSPECTED)), warnings };
}

/**
 * Inspects recordings for feeds that follow at once, so that each table is parsed and sorted only one time.
 * Its warnings grow as a feed is read.
 */
export async function loadRecordings(
  paths: readonly string[],
  { map = {} }: ReadOptions = {},
): Promise<LoadedRecordings> {
  const { warnings, warn } = collectWarnings();
  const kept: Context['kept'] = new Map();
  const dispose = (): void => {
    for (const { prices } of kept.values()) prices.close();
    kept.clear();
  };
  // Reading a tape teaches its set about tokens, so a second feed starts from a fresh one.
  const unread = [await findRecordings(paths, map, warn, kept)];
  const find = async (): Promise<RecordingSet> => unread.pop() ?? findRecordings(paths, map, warn, kept);
  try {
    return {
      ...(await inspect(unread[0]!, 0)),
      warnings,
      open: (options = {}) => ({ [Symbol.asyncIterator]: () => readFeed(find, options) }),
      [Symbol.dispose]: dispose,
    };
  } catch (error) {
    dispose();
    throw error;
  }
}

function collectWarnings(): { warnings: string[]; warn: Warn } {
  const warnings: string[] = [];
  const seen = new Set<string>();
  const warn: Warn = (warning) => {
    if (!seen.has(warning)) warnings.push(warning);
    seen.add(warning);
  };
  return { warnings, warn };
}

async function inspect(
  { recordings, context, startsMs }: RecordingSet,
  eventsMin: number,
): Promise<Omit<Inspection, 'warnings'>> {
  for (const recording of recordings) {
    startsMs.set(recording, await checkOpening(recording, context, { eventsMin, needsTimes: true }));
  }
  const borrowed = [...context.catalog.borrowedResults().keys()];
  if (borrowed.length > 0) {
    const which = `${describeCount(borrowed.length)} of the markets, such as ${borrowed[0]}`;
    context.warn(
      `For ${which}, only the twin's result is given, and is used. Venues can settle differently.`,
    );
  }
  return {
    files: recordings.map(({ file }) => file),
    pairs: context.catalog.pairs(),
    series: [...context.tables.values()].flatMap(({ series }) => series).sort((a, b) => a.atMs - b.atMs),
  };
}

/** The recordings as one feed. Each pass over it reads them from the start, and gives the same events. */
export function openRecordings(
  paths: readonly string[],
  { map = {}, ...options }: ReadOptions & FeedOptions = {},
): MarketFeed {
  return { [Symbol.asyncIterator]: () => readFeed(() => findRecordings(paths, map, () => {}), options) };
}

async function* readFeed(
  find: () => Promise<RecordingSet>,
  { onProgress }: FeedOptions,
): AsyncGenerator<MarketEvent[]> {
  const set = await find();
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
