import { describeBytes, describeCount, limits } from '../limits.ts';
import { refuseSize } from '../problems.ts';
import { checkUnpackedSize, nameOf, type Source } from './bytes.ts';
import { GzipCutOff, readLines } from './lines.ts';

const OPENING_LENGTH_ENOUGH = 32 * 1024;

/** A file's first lines, enough to tell its format. */
export async function readOpening(source: Source): Promise<string[]> {
  const opening: string[] = [];
  let length = 0;
  try {
    for await (const { lines } of readLines(source)) {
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

/** Refuses a file that is too large to hold, by counting, which is far quicker than parsing it. */
export async function checkFitsInMemory(source: Source): Promise<void> {
  await checkUnpackedSize(source, limits.heldBytes);
  let lineCount = 0;
  for await (const { lines } of readLines(source, { readSize: 'large' })) {
    lineCount += lines.length;
    if (lineCount <= limits.heldLines) continue;
    const most = `${describeCount(limits.heldLines)} lines and ${describeBytes(limits.heldBytes)} unpacked`;
    throw refuseSize(nameOf(source), `it is read into memory, up to ${most}. Use fewer markets or days`);
  }
}
