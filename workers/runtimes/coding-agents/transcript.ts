import { Transform } from 'node:stream';
import { inline, shorten } from '#core/briefing/quote.ts';
import type { RunLog } from '#core/runs/run-log.ts';
import type { Happening } from './coding-agent.ts';

export const EVENT_LENGTH_MAX = 4_000_000;
const LOGGED_LENGTH_MAX = 2_000;
const LINE_BREAKS = /[\n\r\u2028\u2029]+/g;

type Log = Pick<RunLog, 'append' | 'storable'>;

/** Hands each whole line to `take`, and passes nothing on. Of a line past the limit, `take` gets `undefined`. */
export function lineSink(take: (line: string | undefined) => void): Transform {
  let unfinished: string | undefined = '';
  const add = (piece: string): void => {
    if (unfinished === undefined) return;
    unfinished = unfinished.length + piece.length > EVENT_LENGTH_MAX ? undefined : unfinished + piece;
  };
  const endLine = (): void => {
    if (unfinished?.trim() !== '') take(unfinished);
    unfinished = '';
  };
  return new Transform({
    decodeStrings: false,
    transform(chunk: string, _encoding, done) {
      for (const [index, piece] of chunk.split('\n').entries()) {
        if (index > 0) endLine();
        add(piece);
      }
      done();
    },
    flush(done) {
      endLine();
      done();
    },
  });
}

/** Writes what happened as a person would read it, in the marks of the `model` runtime. */
export function transcribe(log: Log, happening: Happening): void {
  // The token goes before the cut, which could leave a part of it that the log would not know.
  const brief = (text: string): string =>
    shorten(log.storable(text), LOGGED_LENGTH_MAX).trim().replace(LINE_BREAKS, ' ⏎ ');
  switch (happening.kind) {
    case 'said':
      // Set apart, so that a model cannot write what reads as a tool's call or its result.
      for (const line of happening.text.split(LINE_BREAKS)) if (line.trim()) log.append('out', `│ ${line}`);
      return;
    case 'called':
      return log.append('out', `→ ${brief(`${inline(happening.tool)} ${JSON.stringify(happening.input)}`)}`);
    case 'answered':
      return log.append(happening.isError ? 'err' : 'out', `← ${brief(happening.text)}`);
    case 'warned':
      return log.append('err', `Warning: ${brief(happening.text)}`);
    case 'began':
    case 'finished':
    case 'failed':
  }
}
