import { isFields, quoted, Unreadable } from '../../frames/fields.ts';
import { readTime } from '../../frames/times.ts';
import type { FrameMapper } from '../../frames/mapper.ts';
import { describeBytes, describeCount, limits } from '../limits.ts';
import { located, refuseSize } from '../problems.ts';
import { readLines } from '../text/lines.ts';
import { UNTIMED, type Context, type Emit } from './format.ts';

/** A line's JSON, or undefined for a blank line. A heartbeat is plain text. */
export function parseLine(text: string, parse: (text: string) => unknown = JSON.parse): unknown {
  if (text === '') return undefined;
  try {
    return parse(text);
  } catch {
    const bare = text.trim();
    if (bare === '') return undefined;
    if (bare === 'PONG' || bare === 'PING') return bare;
    throw new Unreadable(`${quoted(bare)} is not valid JSON. Each line should hold one whole message`);
  }
}

/** A line is a bare frame or `{recv_ms, frame}`, where the frame may still be the text that was received. */
function frameOf(value: unknown): unknown {
  if (!isFields(value) || value.frame === undefined) return value;
  return typeof value.frame === 'string' && /^\s*[[{]/.test(value.frame)
    ? parseLine(value.frame)
    : value.frame;
}

/** The frames among some lines, for looking ahead. Reading them in earnest reports the malformed ones. */
export function* framesAmong(lines: readonly string[]): Generator {
  for (const text of lines) {
    let frame: unknown;
    try {
      frame = frameOf(parseLine(text));
    } catch {
      continue;
    }
    if (frame !== undefined) yield frame;
  }
}

/**
 * Reads JSON Lines through a mapper. A frame's time is when it was received, or else the venue's. One with
 * neither takes the next frame's: the previous one's could show a book before it existed.
 */
export async function* readFrames(
  file: string,
  mapper: FrameMapper,
  emit: Emit,
  context: Context,
): AsyncGenerator<void> {
  const { warn } = context;
  const untimed: { frame: unknown; line: number }[] = [];
  let untimedLength = 0;
  let clockMs = UNTIMED;

  const deliver = (frame: unknown, line: number): void => {
    try {
      emit(mapper.map(frame, clockMs), clockMs, line);
    } catch (error) {
      throw located(error, file, line);
    }
  };
  const deliverUntimed = (): void => {
    for (const { frame, line } of untimed.splice(0)) deliver(frame, line);
    untimedLength = 0;
  };
  const take = (text: string, line: number): void => {
    if (text === '') return;
    const quick = untimed.length === 0 ? mapper.mapText?.(text, clockMs) : undefined;
    if (quick) return emit([quick], (clockMs = quick.atMs), line);
    const value = parseLine(text, mapper.parse);
    if (value === undefined) return;
    const frame = frameOf(value);
    const receivedAt = isFields(value) ? (value.recv_ms ?? undefined) : undefined;
    const atMs = receivedAt === undefined ? mapper.timeOf(frame) : readTime('recv_ms', receivedAt);
    if (atMs === undefined) {
      untimedLength += text.length;
      if (untimed.push({ frame, line }) <= limits.untimedMessages && untimedLength <= limits.untimedBytes)
        return;
      const most = `${describeCount(limits.untimedMessages)} messages or ${describeBytes(limits.untimedBytes)}`;
      throw refuseSize(
        `${file}, line ${line}`,
        `more than ${most} in a row have no time. Record recv_ms too`,
      );
    }
    if (atMs > clockMs) clockMs = atMs;
    if (untimed.length > 0) deliverUntimed();
    deliver(frame, line);
  };

  for await (const { first, lines, unterminated } of readLines(file, context)) {
    let index = 0;
    try {
      if (unterminated && isCutOff(lines[0]!)) warn(`${file}, line ${first} is cut off, and is left out.`);
      else for (; index < lines.length; index++) take(lines[index]!, first + index);
    } catch (error) {
      throw located(error, file, first + index);
    }
    yield;
  }
  deliverUntimed();
  yield;
}

/** What a recorder leaves when it is killed in the middle of a write. */
export function isCutOff(text: string): boolean {
  return /^[[{]/.test(text) && framesAmong([text]).next().done === true;
}
