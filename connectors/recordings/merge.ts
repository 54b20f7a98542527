import { Refusal } from '#base/errors.ts';
import type { RecordingSet } from './find.ts';
import type { Recording } from './formats/format.ts';
import { precedes, removeFirst, siftDown } from './heap.ts';
import { trackProgress } from './progress.ts';
import { checkOpening, readTape, type TapeEvent } from './tape.ts';

const EVENTS_PER_BATCH = 2_000;

interface Cursor {
  readonly recording: Recording;
  /** Breaks ties, so that the same files always give the same order. */
  readonly rank: number;
  readonly batches: AsyncGenerator<TapeEvent[]>;
  batch: readonly TapeEvent[];
  index: number;
  /** No event still to come from this tape is earlier. */
  atMs: number;
}

/** All the tapes' events by time, each tape in its own order. A tape is open only while the clock is within it. */
export async function* mergeTapes(
  { recordings, context, startsMs }: RecordingSet,
  options: { markMessages: boolean; needsTimes: boolean; onProgress?: ((share: number) => void) | undefined },
): AsyncGenerator<TapeEvent[]> {
  const heap: Cursor[] = [];
  const progress = options.onProgress && (await trackProgress(recordings, options.onProgress));
  for (const [rank, recording] of recordings.entries()) {
    // Finding where a table starts takes reading all of it, so it is opened at once instead.
    const atMs = recording.columns
      ? -Infinity
      : (startsMs.get(recording) ?? (await checkOpening(recording, context, options)));
    const batches = readTape(
      recording,
      { ...context, onRead: progress?.[rank], keepsRowOrder: options.markMessages },
      options,
    );
    heap.push({ recording, rank, batches, batch: [], index: 0, atMs });
  }
  heap.sort((a, b) => (precedes(a, b) ? -1 : 1));

  const keepers = new BookKeepers();
  try {
    while (heap[0]) {
      const merged = drain(heap, keepers);
      if (merged.length > 0) yield merged;
      const cursor = heap[0];
      if (cursor.index < cursor.batch.length) continue;
      const next = await cursor.batches.next();
      if (next.done) removeFirst(heap);
      else {
        [cursor.batch, cursor.index, cursor.atMs] = [next.value, 0, next.value[0]!.atMs];
        siftDown(heap);
      }
    }
  } finally {
    for (const { batches } of heap) await batches.return(undefined);
  }
}

/** Takes events in order until the earliest tape needs another read. */
function drain(heap: Cursor[], keepers: BookKeepers): TapeEvent[] {
  const merged: TapeEvent[] = [];
  while (merged.length < EVENTS_PER_BATCH) {
    const cursor = heap[0]!;
    const event = cursor.batch[cursor.index];
    if (event === undefined) break;
    merged.push(keepers.checked(event, cursor.recording));
    cursor.atMs = cursor.batch[++cursor.index]?.atMs ?? cursor.atMs;
    siftDown(heap);
  }
  return merged;
}

/** A book takes changes only from the file that gave its last snapshot: two files' changes would count twice. */
class BookKeepers {
  readonly #snapshots = new Map<string, { file: string; sampled: boolean }>();

  checked(event: TapeEvent, { file, live }: Recording): TapeEvent {
    if (event.kind === 'delta' || event.kind === 'level') {
      const keeper = this.#snapshots.get(event.marketId)?.file;
      if (keeper === file) return event;
      const overlap = `${keeper} and ${file} both hold ${event.marketId} at ${new Date(event.atMs).toISOString()}`;
      throw new Refusal('invalid_input', `${overlap}. Give only one of them.`);
    }
    if (event.kind === 'snapshot') this.#snapshots.set(event.marketId, { file, sampled: event.sampled });
    if (event.kind !== 'tape-end') return event;
    const streamedIds = event.marketIds.filter((marketId) => {
      const last = this.#snapshots.get(marketId);
      return last?.file === file && (live === true || !last.sampled);
    });
    return { ...event, streamedIds };
  }
}
