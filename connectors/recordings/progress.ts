import { stat } from 'node:fs/promises';
import type { Recording } from './formats/format.ts';

/** Gives each recording a function to tell its share to. They count toward the whole by their size on disk. */
export async function trackProgress(
  recordings: readonly Recording[],
  onProgress: (share: number) => void,
): Promise<((share: number) => void)[]> {
  const sizes = await Promise.all(recordings.map(async ({ file }) => (await stat(file)).size));
  const totalBytes = sizes.reduce((sum, size) => sum + size, 0);
  let readBytes = 0;
  return sizes.map((size) => {
    let counted = 0;
    return (share) => {
      const bytes = Math.round(share * size);
      readBytes += bytes - counted;
      counted = bytes;
      onProgress(readBytes / totalBytes);
    };
  });
}
