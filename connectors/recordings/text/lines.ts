import { isUtf8 } from 'node:buffer';
import { codeOf, messageOf, Refusal } from '#base/errors.ts';
import { describeBytes, limits } from '../limits.ts';
import { refuseFile, refuseLine, refuseSize } from '../problems.ts';
import { nameOf, readBytes, type Reading, type Source } from './bytes.ts';

const LF = 10;
const CR = 13;

export interface Lines {
  /** The number of `lines[0]`, counting from 1 as an editor does. */
  readonly first: number;
  readonly lines: readonly string[];
  /** The file stops in the middle of this batch's only line. */
  readonly unterminated: boolean;
}

/** Every whole line before `line` has been given. */
export class GzipCutOff extends Refusal {
  readonly line: number;

  constructor(message: string, line: number) {
    super('invalid_input', message);
    this.line = line;
  }
}

/** A text file in batches of lines: plain or gzipped, in UTF-8, UTF-16 or Windows-1252, with any line ends. */
export async function* readLines(
  source: Source,
  reading: Reading = { readSize: 'small' },
): AsyncGenerator<Lines> {
  const file = nameOf(source);
  let first = 1;
  let held: Buffer[] = [];
  let heldBytes = 0;
  let afterCr = false;
  try {
    for await (const bytes of asEightBit(readBytes(source, reading))) {
      const chunk: Buffer = afterCr && bytes[0] === LF ? bytes.subarray(1) : bytes;
      afterCr = chunk.at(-1) === CR;
      const end = Math.max(chunk.lastIndexOf(LF), chunk.lastIndexOf(CR)) + 1;
      if (end > 0) {
        const lines = decode(joined([...held, chunk.subarray(0, end)])).split('\n');
        lines.pop();
        [held, heldBytes] = [[], 0];
        yield { first, lines, unterminated: false };
        first += lines.length;
      }
      held.push(chunk.subarray(end));
      heldBytes += chunk.length - end;
      if (heldBytes > limits.lineBytes) {
        throw refuseSize(`${file}, line ${first}`, `it is longer than ${describeBytes(limits.lineBytes)}`);
      }
    }
  } catch (error) {
    throw explained(error, file, first);
  }
  if (heldBytes > 0) yield { first, lines: [decode(Buffer.concat(held))], unterminated: true };
}

const scratch = Buffer.allocUnsafeSlow(128 * 1024);

/** Valid until the next call. A new buffer for each chunk would be much garbage that the collector does not see. */
function joined(parts: readonly Buffer[]): Buffer {
  if (parts.reduce((sum, { length }) => sum + length, 0) > scratch.length) return Buffer.concat(parts);
  let length = 0;
  for (const part of parts) length += part.copy(scratch, length);
  return scratch.subarray(0, length);
}

const windows1252 = new TextDecoder('windows-1252');

function decode(bytes: Buffer): string {
  let text = isUtf8(bytes) ? bytes.toString() : windows1252.decode(bytes);
  // Files that were joined have a byte-order mark at each joint.
  if (text.includes('\uFEFF')) text = text.replaceAll('\uFEFF', '');
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

/** Turns UTF-16 into UTF-8, so that a line end is one byte. */
async function* asEightBit(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let decoder: InstanceType<typeof TextDecoder> | undefined | 'unknown' = 'unknown';
  for await (const chunk of chunks) {
    if (decoder === 'unknown') {
      const encoding = wideEncodingOf(chunk);
      decoder = encoding && new TextDecoder(encoding);
    }
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
}

function wideEncodingOf([a, b]: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  if ((a === 0xff && b === 0xfe) || (a !== 0 && b === 0)) return 'utf-16le';
  return (a === 0xfe && b === 0xff) || (a === 0 && b !== 0) ? 'utf-16be' : undefined;
}

function explained(error: unknown, file: string, line: number): unknown {
  const code = codeOf(error) ?? '';
  if (code.startsWith('Z_')) {
    const damage = code === 'Z_BUF_ERROR' ? 'is cut off here' : `is damaged (${messageOf(error)})`;
    const refusal = refuseLine(
      file,
      line,
      `the gzip data ${damage}. Copy the file again, or unpack what is left of it`,
    );
    return code === 'Z_BUF_ERROR' ? new GzipCutOff(refusal.message, line) : refusal;
  }
  return /^E[A-Z]+$/.test(code) ? refuseFile(file, `it cannot be read (${messageOf(error)})`) : error;
}
