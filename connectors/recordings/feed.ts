import type { MarketEvent, MarketFeed } from '#markets/events.ts';
import { findRecordings } from './find.ts';
import { Listings } from './listings.ts';
import { mergeTapes } from './merge.ts';
import { CatalogResults } from './results.ts';
import { checkOpening } from './tape.ts';

/** Enough to cover a small file whole, and still an instant for a large one. */
const EVENTS_INSPECTED = 2_000;

export interface Inspection {
  /** Absolute paths, which `openRecordings` reads just as it would the paths given. */
  readonly files: string[];
  readonly warnings: string[];
}

/** Finds the recordings that the paths stand for, and refuses those whose opening shows them to be unusable. */
export async function inspectRecordings(paths: readonly string[]): Promise<Inspection> {
  const warnings = new Set<string>();
  const { recordings, context } = await findRecordings(paths, (warning) => warnings.add(warning));
  for (const recording of recordings) {
    await checkOpening(recording, context, { eventsMin: EVENTS_INSPECTED, needsTimes: true });
  }
  return { files: recordings.map(({ file }) => file), warnings: [...warnings] };
}

/** The recordings as one feed. Each pass over it reads them from the start, and gives the same events. */
export function openRecordings(paths: readonly string[]): MarketFeed {
  return { [Symbol.asyncIterator]: () => readFeed(paths) };
}

async function* readFeed(paths: readonly string[]): AsyncGenerator<MarketEvent[]> {
  const set = await findRecordings(paths, () => {});
  const listings = new Listings(set.context);
  const results = new CatalogResults(set);
  for await (const batch of mergeTapes(set, { markMessages: false, needsTimes: true })) {
    const feed: MarketEvent[] = [];
    for (const event of batch) {
      if (event.kind === 'tape-end') {
        listings.tapeEnded(event);
        for (const settled of await results.dueAt(event)) listings.take(settled, feed);
      } else if (event.kind !== 'message-end') listings.take(event, feed);
    }
    if (feed.length > 0) yield feed;
  }
}
