import path from 'node:path';
import { formatPrice } from '#base/money/index.ts';
import { isFields, readFields, Unreadable } from '../../frames/fields.ts';
import type { FrameEvent } from '../../frames/mapper.ts';
import { readTime } from '../../frames/times.ts';
import { located, refuseFile, type Warn } from '../problems.ts';
import { GzipCutOff, readLines } from '../text/lines.ts';
import { isHeader, readHeader, type Header } from '../vigil/header.ts';
import { readEvent } from '../vigil/lines.ts';
import type { Emit, Format } from './format.ts';
import { framesAmong, isCutOff, parseLine } from './json-lines.ts';

/** What `vigil record` and `vigil history` write. */
export const vigilRecording: Format = (file, opening) => {
  const [first] = framesAmong(opening);
  if (isFields(first) && 'at' in first && 'kind' in first && 'market' in first)
    throw refuseFile(
      file,
      'it lacks the first line of a Vigil recording, which gives its format and version',
    );
  if (!isHeader(first)) return undefined;
  // Anything wrong with the header is refused at its line, when the file is read.
  const live = first.holds === 'live';
  return {
    file,
    live,
    booksOptional: true,
    async *read({ readSize, onRead, warn }, emit) {
      const take = lineReader(file, emit, warn);
      try {
        for await (const { first: firstLine, lines, unterminated } of readLines(file, { readSize, onRead })) {
          if (live && unterminated && isCutOff(lines[0]!))
            warn(`${file}, line ${firstLine} is cut off, and is left out.`);
          else for (const [index, text] of lines.entries()) take(text, firstLine + index);
          yield;
        }
      } catch (error) {
        // A recorder can die while it writes. A download appears whole, so there it is a bad copy.
        if (!(live && error instanceof GzipCutOff)) throw error;
        warn(`${file} is cut off at line ${error.line}, and is read up to there.`);
      }
    },
  };
};

function lineReader(file: string, emit: Emit, warn: Warn): (text: string, line: number) => void {
  const withBooks = new Set<string>();
  let clockMs = 0;

  const advance = (atMs: number): void => {
    if (atMs < clockMs) {
      const [time, before] = [atMs, clockMs].map((ms) => new Date(ms).toISOString());
      throw new Unreadable(`its time, ${time}, is before the ${before} of the line above`);
    }
    clockMs = atMs;
  };
  /** In files that were joined, nothing is known of the time between one and the next. */
  const begin = (header: Header): FrameEvent[] => {
    const reason = 'its recording has stopped';
    const gaps = [...withBooks].map((marketId) => ({
      kind: 'gap' as const,
      atMs: clockMs,
      marketId,
      reason,
    }));
    withBooks.clear();
    advance(header.atMs);
    if (header.holds === 'prices') warn(pricesWarning(path.dirname(file), header));
    return gaps;
  };
  const eventsOf = (value: unknown): FrameEvent[] => {
    if (isHeader(value)) return begin(readHeader(value));
    const fields = readFields('the line', value);
    advance(readTime('at', fields.at));
    const event = readEvent(fields, clockMs);
    if (event?.kind === 'snapshot') withBooks.add(event.marketId);
    return event ? [event] : [];
  };

  return (text, line) => {
    try {
      const value = parseLine(text);
      if (value !== undefined) emit(eventsOf(value), clockMs, line);
    } catch (error) {
      throw located(error, file, line);
    }
  };
}

/** It names the folder, so that a download of many markets gives it once. */
function pricesWarning(folder: string, { assumedSpread }: Header): string {
  const fact = `The Polymarket history in ${folder} has prices and no real quotes`;
  return assumedSpread === undefined
    ? `${fact}, so no order fills on it.`
    : `${fact}. Its quotes assume a spread of ${formatPrice(assumedSpread)}, so fills on it are not evidence of an edge.`;
}
