import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { messageOf, Refusal } from '#base/errors.ts';
import { precedes, removeFirst, siftDown } from '../heap.ts';

const RECORDS_PER_RUN = 65_536;
const RECORDS_PER_BLOCK = 256;
const RECORDS_PER_WRITE = 2_048;
const NUMBER_BYTES = Float64Array.BYTES_PER_ELEMENT;

/** A sorted stretch of the records, read back a block at a time. */
interface Run {
  readonly rank: number;
  atMs: number;
  block: Float64Array;
  offset: number;
  /** The part of the temporary file that is still to be read, counted in numbers. */
  position: number;
  readonly end: number;
}

/**
 * A stable sort of records of `width` numbers by their first, in a few megabytes however many there are.
 * All but the smallest tables go through a temporary file, since thousands may be read together.
 */
export class TimeSorter {
  readonly #width: number;
  readonly #runLength: number;
  /** Where each run of the temporary file ends. */
  readonly #ends: number[] = [];
  #held: Float64Array | undefined;
  #unsorted: Float64Array;
  #length = 0;
  #descriptor: number | undefined;

  constructor(width: number, recordsPerRun = RECORDS_PER_RUN) {
    this.#width = width;
    this.#runLength = recordsPerRun * width;
    this.#unsorted = new Float64Array(RECORDS_PER_BLOCK * width);
  }

  add(record: readonly number[]): void {
    if (this.#length === this.#runLength) this.#spill();
    if (this.#length === this.#unsorted.length) {
      const longer = new Float64Array(4 * this.#length);
      longer.set(this.#unsorted);
      this.#unsorted = longer;
    }
    for (const number of record) this.#unsorted[this.#length++] = number;
  }

  /** Ends the adding. It may be called again, and each record is overwritten by the next. */
  *sorted(): Generator<Float64Array, void> {
    if (this.#length > RECORDS_PER_BLOCK * this.#width || (this.#length > 0 && this.#ends.length > 0))
      this.#spill();
    else if (this.#length > 0) [this.#held] = this.#sort(RECORDS_PER_BLOCK);
    this.#unsorted = new Float64Array();

    const runs = this.#ends.map((end, rank): Run => {
      const block = new Float64Array(RECORDS_PER_BLOCK * this.#width);
      return { rank, atMs: 0, block, offset: block.length, position: this.#ends[rank - 1] ?? 0, end };
    });
    if (this.#held) runs.push({ rank: 0, atMs: 0, block: this.#held, offset: 0, position: 0, end: 0 });
    for (const run of runs) this.#ready(run);
    const heap = runs.sort((a, b) => (precedes(a, b) ? -1 : 1));

    const record = new Float64Array(this.#width);
    for (let run = heap[0]; run; run = heap[0]) {
      for (let index = 0; index < record.length; index++) record[index] = run.block[run.offset++]!;
      if (this.#ready(run)) siftDown(heap);
      else removeFirst(heap);
      yield record;
    }
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  /** False when the run has no more records. */
  #ready(run: Run): boolean {
    if (run.offset === run.block.length) {
      if (run.position === run.end) return false;
      run.block = run.block.subarray(0, run.end - run.position);
      readSync(this.#descriptor!, run.block, 0, run.block.byteLength, run.position * NUMBER_BYTES);
      run.position += run.block.length;
      run.offset = 0;
    }
    run.atMs = run.block[run.offset]!;
    return true;
  }

  /** Gives the unsorted records in order, a few at a time in one buffer, so that no copy of them piles up. */
  *#sort(recordsAtOnce: number): Generator<Float64Array, void> {
    const [unsorted, width] = [this.#unsorted, this.#width];
    const starts = new Uint32Array(this.#length / width).map((_, index) => index * width);
    starts.sort((a, b) => unsorted[a]! - unsorted[b]! || a - b);
    this.#length = 0;
    const sorted = new Float64Array(Math.min(recordsAtOnce, starts.length) * width);
    for (let first = 0; first < starts.length; first += recordsAtOnce) {
      let length = 0;
      for (const start of starts.subarray(first, first + recordsAtOnce)) {
        for (let index = start; index < start + width; index++) sorted[length++] = unsorted[index]!;
      }
      yield sorted.subarray(0, length);
    }
  }

  #spill(): void {
    this.#ends.push((this.#ends.at(-1) ?? 0) + this.#length);
    try {
      this.#descriptor ??= openNameless();
      for (const sorted of this.#sort(RECORDS_PER_WRITE)) writeFileSync(this.#descriptor, sorted);
    } catch (error) {
      const problem = `A table is sorted through a file in ${tmpdir()}, which cannot be written (${messageOf(error)})`;
      throw new Refusal('unavailable', `${problem}. Make room there, or set TMPDIR.`);
    }
  }
}

/** The file has no name once it is open, so even a kill leaves nothing behind. */
function openNameless(): number {
  const file = path.join(tmpdir(), `vigil-sort-${randomUUID()}`);
  const descriptor = openSync(file, 'wx+', 0o600);
  unlinkSync(file);
  return descriptor;
}
