import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ProcessTree } from '#base/confinement/index.ts';
import { codeOf } from '#base/errors.ts';
import { LINE_LENGTH_MAX, type RunLog } from '../runs/run-log.ts';

/** Where a program's lines go. */
export type Lines = Pick<RunLog, 'append' | 'isFull'>;

/** Unconfined, a daemon that the command left behind can hold its output open for ever. */
const OUTPUT_WAIT_MS = 2_000;
/** Between reads once the log is full, so that a flood of output slows the program and not the worker. */
const FLOOD_PAUSE_MS = 10;

/** Copies a stream to the log, and gives its last line that is not blank. */
export async function follow(stream: Readable, name: 'out' | 'err', log: Lines): Promise<string> {
  let last = '';
  let unfinished = '';
  const keep = (line: string): void => {
    log.append(name, line);
    last = line.trim() || last;
  };
  try {
    for await (const chunk of stream.setEncoding('utf8') as AsyncIterable<string>) {
      const lines = (unfinished + chunk).split(/\r?\n/);
      // A line with no end is passed on in pieces, so that a program cannot fill the worker's memory.
      unfinished = lines.at(-1)!.length > LINE_LENGTH_MAX ? '' : lines.pop()!;
      for (const line of lines) keep(line);
      if (log.isFull) await sleep(FLOOD_PAUSE_MS);
    }
  } catch (error) {
    if (codeOf(error) !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
  }
  if (unfinished !== '') keep(unfinished);
  return last;
}

export interface Ending {
  readonly code: number | null;
  readonly signal: string | null;
  readonly lastOut: string;
  readonly lastErr: string;
}

/** Copies both of a program's streams to the log until it ends. */
export async function endingOf({ stdout, stderr, exited }: ProcessTree, log: Lines): Promise<Ending> {
  using stack = new DisposableStack();
  const waitForOutput = (): void => {
    for (const stream of [stdout, stderr]) stack.use(setTimeout(() => stream.destroy(), OUTPUT_WAIT_MS));
  };
  const [lastOut, lastErr, exit] = await Promise.all([
    follow(stdout, 'out', log),
    follow(stderr, 'err', log),
    exited.finally(waitForOutput),
  ]);
  return { ...exit, lastOut, lastErr };
}

/** Gives the summary of a clean exit, and throws for any other. */
export async function outcomeOf(tree: ProcessTree, log: Lines): Promise<string> {
  const { lastOut, lastErr, ...exit } = await endingOf(tree, log);
  if (exit.code === 0) return lastOut;
  const how = exit.code === null ? `was ended by ${exit.signal}` : `exited with code ${exit.code}`;
  throw new Error(`The command ${how}. ${lastErr}`.trim());
}
