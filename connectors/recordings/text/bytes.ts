import { open, stat } from 'node:fs/promises';
import { createGunzip } from 'node:zlib';
import { Refusal } from '#base/errors.ts';
import { describeBytes, limits } from '../limits.ts';
import { refuseSize } from '../problems.ts';

/** Large reads mean fewer waits for the thread pool, and small ones let thousands of files be open at once. */
const bytesByReadSize = { small: 32 * 1024, large: 256 * 1024 };
export type ReadSize = keyof typeof bytesByReadSize;

/** Gzip can grow a thousandfold, so each read is unpacked in several steps. */
const STEPS_PER_READ = 16;
/** The text and the events of a small chunk die young, which costs the collector least. */
const CHUNK_BYTES_MAX = 64 * 1024;

/** A file's path, or a file that was uploaded. */
export type Source = string | { readonly name: string; readonly bytes: Buffer };

export const nameOf = (source: Source): string => (typeof source === 'string' ? source : source.name);

export interface Reading {
  readonly readSize: ReadSize;
  /** Told how much of the file has been read, from 0 to 1. */
  readonly onRead?: ((share: number) => void) | undefined;
}

interface Store {
  readonly length: number;
  readAt(position: number, length: number): Promise<Buffer>;
  close(): Promise<void>;
}

/** A file's bytes, unpacked when they are gzip, whatever its name. A file always gives the same chunks. */
export async function* readBytes(
  source: Source,
  { readSize: size, onRead }: Reading,
  bytesMax: number = limits.fileBytes,
): AsyncGenerator<Buffer> {
  const store = await openStore(source);
  try {
    checkSize(source, store.length, store.length, bytesMax);
    const counted = { storedLength: 0 };
    const packed = stored(store, bytesByReadSize[size], counted);
    const chunks = (await isGzip(store)) ? unpacked(packed, bytesByReadSize[size]) : packed;
    let length = 0;
    let ahead = chunks.next();
    for (let chunk = await ahead; !chunk.done; chunk = await ahead) {
      checkSize(source, (length += chunk.value.length), counted.storedLength, bytesMax);
      // The thread pool makes the next chunk while the caller works on this one, and may fail before it is asked.
      ahead = chunks.next();
      ahead.catch(() => {});
      onRead?.(Math.min(1, counted.storedLength / store.length));
      for (let start = 0; start < chunk.value.length; start += CHUNK_BYTES_MAX) {
        yield chunk.value.subarray(start, start + CHUNK_BYTES_MAX);
      }
    }
  } finally {
    await store.close();
  }
}

/** Refuses an oversized file before any of it is parsed. */
export async function checkUnpackedSize(source: Source, bytesMax: number): Promise<void> {
  const store = await openStore(source);
  const isPacked = await isGzip(store).finally(() => store.close());
  const chunks = readBytes(source, { readSize: 'small' }, bytesMax);
  try {
    while (!(await chunks.next()).done && isPacked);
  } catch (error) {
    // Damage is left for the reader, which can name the line.
    if (error instanceof Refusal) throw error;
  } finally {
    await chunks.return(undefined);
  }
}

const isGzip = async (store: Store): Promise<boolean> =>
  (await store.readAt(0, 2)).toString('hex') === '1f8b';

function checkSize(source: Source, length: number, storedLength: number, bytesMax: number): void {
  if (length > bytesMax) {
    throw refuseSize(nameOf(source), `it is larger than ${describeBytes(bytesMax)} unpacked. Split it`);
  }
  if (length > limits.gzipRatioFromBytes && length > storedLength * limits.gzipRatio) {
    const problem = `it unpacks to more than ${limits.gzipRatio} times its size`;
    throw refuseSize(nameOf(source), `${problem}. If it is sound, unpack it first`);
  }
}

async function openStore(source: Source): Promise<Store> {
  if (typeof source !== 'string') {
    return {
      length: source.bytes.length,
      readAt: (position, length) => Promise.resolve(source.bytes.subarray(position, position + length)),
      close: () => Promise.resolve(),
    };
  }
  const { size } = await stat(source);
  const handle = await open(source);
  return {
    length: size,
    async readAt(position, length) {
      const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, position);
      return buffer.subarray(0, bytesRead);
    },
    close: () => handle.close(),
  };
}

async function* stored(
  store: Store,
  bytesPerRead: number,
  counted: { storedLength: number },
): AsyncGenerator<Buffer> {
  for (;;) {
    const chunk = await store.readAt(counted.storedLength, bytesPerRead);
    if (chunk.length === 0) return;
    counted.storedLength += chunk.length;
    yield chunk;
  }
}

/** Feeds zlib by hand, because a piped stream drops what it had unpacked when it meets damage. */
async function* unpacked(chunks: AsyncIterable<Buffer>, bytesPerRead: number): AsyncGenerator<Buffer> {
  const bytesPerStep = bytesPerRead / STEPS_PER_READ;
  const gunzip = createGunzip({ chunkSize: 2 * bytesPerRead });
  const output: Buffer[] = [];
  let failure: Error | undefined;
  let wake = (): void => {};
  gunzip.on('data', (chunk: Buffer) => output.push(chunk));
  gunzip.on('error', (error) => (failure = error));
  gunzip.on('close', () => wake());
  const step = (packed?: Buffer): Promise<void> =>
    new Promise((resolve) => {
      wake = resolve;
      if (gunzip.closed) resolve();
      else if (packed) gunzip.write(packed, (error) => error ?? resolve());
      else gunzip.end();
    });

  for await (const packed of chunks) {
    for (let start = 0; start < packed.length; start += bytesPerStep) {
      await step(packed.subarray(start, start + bytesPerStep));
      yield* output.splice(0);
      if (failure) throw failure;
    }
  }
  await step();
  yield* output;
  if (failure) throw failure;
}
