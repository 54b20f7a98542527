import { formatPrice } from '#base/money/index.ts';
import { OrderBook } from '#markets/book.ts';
import type { FrameEvent } from '../frames/mapper.ts';
import { UNTIMED, type Context, type Emit, type Recording } from './formats/format.ts';
import { describeCount, limits } from './limits.ts';
import { refuseFile, refuseLine, refuseSize } from './problems.ts';

/** Follows the events of each message, for a reader that counts messages. */
export interface MessageEnd {
  readonly kind: 'message-end';
  readonly atMs: number;
  readonly file: string;
  readonly line: number;
}

export interface TapeEnd {
  readonly kind: 'tape-end';
  readonly atMs: number;
  readonly file: string;
  readonly marketIds: readonly string[];
  /** The markets whose book it was keeping up to date, which now stand still. */
  readonly streamedIds: readonly string[];
}

export type TapeEvent = FrameEvent | MessageEnd | TapeEnd;

/** Rebuilds one file's books as it is read, to refuse at the very line from which they would be wrong. */
class BookCheck {
  readonly #file: string;
  /** A market that has had no snapshot yet has no book. */
  readonly books = new Map<string, OrderBook | undefined>();

  constructor(file: string) {
    this.#file = file;
  }

  take(event: FrameEvent, line: number): void {
    const { marketId } = event;
    let book = this.books.get(marketId);
    if (event.kind === 'delta' || event.kind === 'level') {
      if (!book) {
        const problem = `there is no opening snapshot of ${marketId} before this change, so its book cannot be rebuilt`;
        throw refuseLine(this.#file, line, `${problem}. If the file continues another, join the two`);
      }
      if (book.fault !== undefined) return;
      book.apply(event);
      if (book.fault === undefined) return;
      const level = `the ${event.side} at ${formatPrice(event.price)} of ${marketId}`;
      throw refuseLine(
        this.#file,
        line,
        `${level} goes below zero, so messages are missing and the book is unknown`,
      );
    }
    if (!book) {
      if (event.kind === 'snapshot') book = new OrderBook();
      if (this.books.set(marketId, book).size > limits.marketsPerFile) {
        throw refuseSize(
          this.#file,
          `a file may hold at most ${describeCount(limits.marketsPerFile)} markets`,
        );
      }
    }
    if (event.kind === 'gap' || (event.kind === 'snapshot' && !event.sampled)) book?.apply(event);
  }
}

/** One recording's events in batches, none of them empty. Whatever precedes a fault is given before it is thrown. */
export async function* readTape(
  { file, read, tradesOnly, booksOptional }: Recording,
  context: Context,
  { markMessages = false } = {},
): AsyncGenerator<TapeEvent[]> {
  const check = new BookCheck(file);
  let batch: TapeEvent[] = [];
  let lastAtMs: number | undefined;
  const emit: Emit = (events, atMs, line) => {
    for (const event of events) check.take(event, line);
    for (const event of events) batch.push(event);
    if (markMessages) batch.push({ kind: 'message-end', atMs, file, line });
    lastAtMs = atMs;
  };

  const steps = read(context, emit);
  try {
    while (!(await steps.next()).done) {
      if (batch.length === 0) continue;
      const full = batch;
      batch = [];
      yield full;
    }
  } catch (error) {
    if (batch.length > 0) yield batch;
    throw error;
  } finally {
    await steps.return();
  }

  if (lastAtMs === undefined) throw refuseFile(file, 'it is empty: it holds no message or row of data');
  if (!tradesOnly && !booksOptional && !check.books.values().some(Boolean)) {
    throw refuseFile(file, 'it has no opening snapshot and no quote, so there is no book in it');
  }
  yield [{ kind: 'tape-end', atMs: lastAtMs, file, marketIds: [...check.books.keys()], streamedIds: [] }];
}

/** The time of a recording's first message, having checked that it opens with a book. */
export async function checkOpening(
  recording: Recording,
  context: Context,
  { eventsMin = 0, needsTimes }: { eventsMin?: number; needsTimes: boolean },
): Promise<number> {
  let startMs: number | undefined;
  let hasBook = recording.tradesOnly === true || recording.booksOptional === true;
  let eventCount = 0;
  for await (const batch of readTape(recording, { ...context, readSize: 'small' }, { markMessages: true })) {
    startMs ??= batch[0]!.atMs;
    hasBook ||= batch.some(({ kind }) => kind === 'snapshot');
    eventCount += batch.length;
    if (hasBook && eventCount >= eventsMin) break;
  }
  if (needsTimes && startMs === UNTIMED) {
    throw refuseFile(
      recording.file,
      'none of its messages has a time, so it cannot be replayed. Record recv_ms too',
    );
  }
  return startMs!;
}
