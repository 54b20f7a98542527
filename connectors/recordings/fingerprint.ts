import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from '#base/errors.ts';
import { refuseFile } from './problems.ts';
import { describes } from './tables/market-list.ts';

/** Changes when any of the recordings does, or a list of markets beside them. */
export async function fingerprintOf(files: readonly string[]): Promise<string> {
  const hash = createHash('sha256');
  for (const [folder, inFolder] of Map.groupBy(files, (file) => path.dirname(file))) {
    const catalogs = (await readdir(folder).catch(() => []))
      .filter((name) => inFolder.some((file) => describes(name, file)))
      .toSorted();
    for (const file of [...inFolder, ...catalogs.map((name) => path.join(folder, name))]) {
      try {
        for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) hash.update(chunk);
      } catch (error) {
        throw refuseFile(file, `it cannot be read (${messageOf(error)})`);
      }
    }
  }
  return hash.digest('hex');
}
