import { open, type FileHandle } from 'node:fs/promises';
import { createGunzip } from 'node:zlib';

const PLAIN_READ_BYTES = 64 * 1024;
/** Gzip can grow a thousandfold, so this also bounds what one read unpacks to. */
const PACKED_READ_BYTES = 8 * 1024;

/** A file's bytes, unpacked when they are gzip, whatever its name. The same file always gives the same chunks. */
export async function* readBytes(file: string): AsyncGenerator<Buffer> {
  const handle = await open(file);
  try {
    const isGzip = (await readAt(handle, 0, 2)).toString('hex') === '1f8b';
    const steps = isGzip ? unpackedSteps(handle) : plainSteps(handle);
    // The next step runs in the thread pool while the caller works on this one.
    for (let ahead = steps.next(); ;) {
      const step = await ahead;
      if (step.done) return;
      ahead = steps.next();
      ahead.catch(() => {});
      yield* step.value;
    }
  } finally {
    await handle.close();
  }
}

async function readAt(handle: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

async function* plainSteps(handle: FileHandle): AsyncGenerator<Buffer[]> {
  for (let position = 0; ;) {
    const chunk = await readAt(handle, position, PLAIN_READ_BYTES);
    if (chunk.length === 0) return;
    position += chunk.length;
    yield [chunk];
  }
}

/** Feeds zlib by hand, because a piped stream drops what it had unpacked when it meets damage. */
async function* unpackedSteps(handle: FileHandle): AsyncGenerator<Buffer[]> {
  const gunzip = createGunzip({ chunkSize: PLAIN_READ_BYTES });
  const unpacked: Buffer[] = [];
  let failure: Error | undefined;
  let wake = (): void => {};
  gunzip.on('data', (chunk: Buffer) => unpacked.push(chunk));
  gunzip.on('error', (error) => (failure = error));
  gunzip.on('close', () => wake());

  for (let position = 0; !gunzip.closed; position += PACKED_READ_BYTES) {
    const packed = await readAt(handle, position, PACKED_READ_BYTES);
    await new Promise<void>((resolve) => {
      wake = resolve;
      if (gunzip.closed) resolve();
      else if (packed.length === 0) gunzip.end();
      else gunzip.write(packed, (error) => error ?? resolve());
    });
    yield unpacked.splice(0);
  }
  if (failure) throw failure;
}
