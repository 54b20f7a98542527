import { OrderBook, type Depth } from '#markets/book.ts';
import type { ReadOptions } from './csv/column-map.ts';
import { findRecordings } from './find.ts';
import { describeCount } from './limits.ts';
import { mergeTapes } from './merge.ts';
import { refuseLine } from './problems.ts';
import type { MessageEnd } from './tape.ts';

export interface RecordedBooks {
  /** By market id, in order of id. */
  readonly books: Map<string, Depth>;
  readonly warnings: string[];
}

/**
 * The books after that many messages, or at the end, whether their markets have settled or not.
 * Over several files, messages are counted in the order in which they are replayed.
 */
export async function booksAfter(
  paths: readonly string[],
  messageCount = Infinity,
  { map = {} }: ReadOptions = {},
): Promise<RecordedBooks> {
  const warnings = new Set<string>();
  const set = await findRecordings(paths, map, (warning) => warnings.add(warning));
  const books = new Map<string, OrderBook>();
  const spoiledAt = new Map<string, MessageEnd>();
  const justSpoiled: string[] = [];
  let counted = 0;

  reading: for await (const batch of mergeTapes(set, { markMessages: true, needsTimes: false })) {
    for (const event of batch) {
      if (event.kind === 'message-end') {
        while (justSpoiled.length > 0) spoiledAt.set(justSpoiled.pop()!, event);
        if (++counted === messageCount) break reading;
      } else if (event.kind === 'snapshot' && !books.has(event.marketId)) {
        books.set(event.marketId, new OrderBook());
      }
      if (event.kind === 'gap') justSpoiled.push(event.marketId);
      if (
        event.kind === 'snapshot' ||
        event.kind === 'delta' ||
        event.kind === 'level' ||
        event.kind === 'gap'
      ) {
        books.get(event.marketId)?.apply(event);
      }
    }
  }

  const liveFiles = new Set(set.recordings.filter(({ live }) => live).map(({ file }) => file));
  for (const [marketId, { file, line }] of spoiledAt) {
    const fault = books.get(marketId)?.fault;
    if (!fault) continue;
    const problem = `${fault}. The book of ${marketId} is unknown until its next snapshot`;
    const refusal = refuseLine(file, line, problem);
    if (!liveFiles.has(file)) throw refusal;
    warnings.add(refusal.message);
    books.delete(marketId);
  }
  if (counted < messageCount && messageCount !== Infinity) {
    warnings.add(`The recording ends after message ${describeCount(counted)}, so these are its last books.`);
  }
  const byId = [...books].sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    books: new Map(byId.map(([marketId, book]) => [marketId, book.depth()])),
    warnings: [...warnings],
  };
}
