/** One of several sorted streams that are being merged, kept in a binary heap with the earliest first. */
export interface Ranked {
  /** Nothing still to come from it is earlier. */
  readonly atMs: number;
  /** Breaks ties, so that the same input always gives the same order. */
  readonly rank: number;
}

export const precedes = (a: Ranked, b: Ranked): boolean =>
  a.atMs < b.atMs || (a.atMs === b.atMs && a.rank < b.rank);

/** Restores the heap after its first stream has moved on. */
export function siftDown(heap: Ranked[]): void {
  for (let parent = 0, child = 1; child < heap.length; parent = child, child = 2 * child + 1) {
    if (child + 1 < heap.length && precedes(heap[child + 1]!, heap[child]!)) child++;
    const sinking = heap[parent]!;
    if (!precedes(heap[child]!, sinking)) return;
    heap[parent] = heap[child]!;
    heap[child] = sinking;
  }
}

export function removeFirst(heap: Ranked[]): void {
  const last = heap.pop()!;
  if (heap.length === 0) return;
  heap[0] = last;
  siftDown(heap);
}
