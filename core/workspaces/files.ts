import { constants } from 'node:fs';
import { lstat, open, opendir, readlink, realpath, type FileHandle } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';

const ENTRIES_MAX = 1_000;
const FILE_BYTES_MAX = 10_000_000;

export const listingSchema = z.object({
  entries: z.array(
    z.object({ name: z.string(), kind: z.enum(['folder', 'file', 'link', 'other']), bytes: z.int() }),
  ),
  isComplete: z.boolean().describe(`False when the folder has more than ${ENTRIES_MAX} entries.`),
});

type Listing = z.output<typeof listingSchema>;

const missing = (): Refusal =>
  new Refusal('not_found', 'The workspace has no such file or folder. Links are not followed.');

/** A running agent can swap any folder for a link, so on Linux it is the opened file whose place is checked. */
async function openWithin(root: string, relative: string): Promise<{ handle: FileHandle; pinned: string }> {
  let handle: FileHandle | undefined;
  try {
    const wanted = path.join(await realpath(root), relative);
    if ((await realpath(wanted)) !== wanted) throw missing();
    handle = await open(wanted, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    if (process.platform !== 'linux') return { handle, pinned: wanted };
    const pinned = `/proc/self/fd/${handle.fd}`;
    if ((await readlink(pinned)) !== wanted) throw missing();
    return { handle, pinned };
  } catch {
    await handle?.close();
    throw missing();
  }
}

export async function listFolder(root: string, relative: string): Promise<Listing> {
  const { handle, pinned } = await openWithin(root, relative);
  await using opened = handle;
  if (!(await opened.stat()).isDirectory()) throw new Refusal('invalid_input', 'path: is not a folder');
  const entries: Listing['entries'] = [];
  let isComplete = true;
  for await (const { name } of await opendir(pinned)) {
    isComplete = entries.length < ENTRIES_MAX;
    if (!isComplete) break;
    const found = await lstat(path.join(pinned, name)).catch(() => undefined);
    if (!found || name === '.git') continue;
    const other = found.isSymbolicLink() ? 'link' : 'other';
    const kind = found.isDirectory() ? 'folder' : found.isFile() ? 'file' : other;
    entries.push({ name, kind, bytes: kind === 'file' ? found.size : 0 });
  }
  const rank = ({ kind }: { kind: string }): number => Number(kind !== 'folder');
  entries.sort((left, right) => rank(left) - rank(right) || left.name.localeCompare(right.name));
  return { entries, isComplete };
}

export async function readWorkFile(root: string, relative: string): Promise<Buffer> {
  await using opened = (await openWithin(root, relative)).handle;
  const found = await opened.stat();
  if (!found.isFile()) throw new Refusal('invalid_input', 'path: is not an ordinary file');
  if (found.size > FILE_BYTES_MAX) {
    throw new Refusal(
      'too_large',
      `A file over ${FILE_BYTES_MAX / 1e6} MB must be copied from the data directory.`,
    );
  }
  const { buffer, bytesRead } = await opened.read(Buffer.alloc(found.size), 0, found.size, 0);
  return buffer.subarray(0, bytesRead);
}
