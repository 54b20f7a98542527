import { open, type FileHandle } from 'node:fs/promises';
import { createGunzip } from 'node:zlib';

/** Large reads are a fifth quicker, and small ones let thousands of files be open at once. */
const bytesByReadSize = { small: 32 * 1024, large: 128 * 1024 };
export type ReadSize = keyof typeof bytesByReadSize;

/** Gzip can grow a thousandfold, so each read is unpacked in several steps. */
const STEPS_PER_READ = 16;

/** A file's bytes, unpacked when they are gzip, whatever its name. A file always gives the same chunks. */
export async function* readBytes(file: string, size: ReadSize): AsyncGenerator<Buffer> {
  const handle = await open(file);
  try {
    const isGzip = (await readAt(handle, 0, 2)).toString('hex') === '1f8b';
    const chunks = isGzip ? unpacked(handle, bytesByReadSize[size]) : stored(handle, bytesByReadSize[size]);
    let ahead = chunks.next();
    for (let chunk = await ahead; !chunk.done; chunk = await ahead) {
      // The thread pool makes the next chunk while the caller works on this one, and may fail before it is asked.
      ahead = chunks.next();
      ahead.catch(() => {});
      yield chunk.value;
    }
  } finally {
    await handle.close();
  }
}

async function readAt(handle: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

async function* stored(handle: FileHandle, bytesPerRead: number): AsyncGenerator<Buffer> {
  let position = 0;
  for (;;) {
    const chunk = await readAt(handle, position, bytesPerRead);
    if (chunk.length === 0) return;
    position += chunk.length;
    yield chunk;
  }
}

/** Feeds zlib by hand, because a piped stream drops what it had unpacked when it meets damage. */
async function* unpacked(handle: FileHandle, bytesPerRead: number): AsyncGenerator<Buffer> {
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

  for await (const packed of stored(handle, bytesPerRead)) {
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
