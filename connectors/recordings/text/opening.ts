import { describeBytes, describeCount, limits } from '../limits.ts';
import { refuseSize } from '../problems.ts';
import { GzipCutOff, readLines } from './lines.ts';

const OPENING_LENGTH_ENOUGH = 32 * 1024;

/** A file's first lines, enough to tell its format. */
export async function readOpening(file: string): Promise<string[]> {
  const opening: string[] = [];
  let length = 0;
  try {
    for await (const { lines } of readLines(file)) {
      for (const line of lines) {
        length += line.length;
        if (opening.push(line) === limits.openingLines || length > OPENING_LENGTH_ENOUGH) return opening;
      }
    }
  } catch (error) {
    // Whether a file may be cut off is for its format's reader to say.
    if (!(error instanceof GzipCutOff && opening.length > 0)) throw error;
  }
  return opening;
}

/** Refuses files that are too large to hold together, by counting, which is far quicker than parsing them. */
export async function checkFitsInMemory(files: readonly string[]): Promise<void> {
  let lineCount = 0;
  let length = 0;
  for (const file of files) {
    for await (const { lines } of readLines(file)) {
      lineCount += lines.length;
      for (const line of lines) length += line.length + 1;
      if (lineCount <= limits.heldLines && length <= limits.heldBytes) continue;
      const most = `${describeCount(limits.heldLines)} lines and ${describeBytes(limits.heldBytes)} unpacked`;
      throw refuseSize(file, `tables are read into memory, up to ${most} in all. Use fewer markets or days`);
    }
  }
}
