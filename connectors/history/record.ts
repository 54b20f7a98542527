import { messageOf, Refusal } from '#base/errors.ts';
import { pause } from '#base/repeat.ts';
import type { FeedHealth, VenueConnection } from '../venue/connection.ts';
import { Follower } from './follower.ts';
import { LiveTape } from './live-tape.ts';
import { openSource, refuseEmptySelection, withRetries, type Job, type Source } from './source.ts';
import { TapeFile } from './tape-file.ts';

const FLUSH_EVERY_MS = 1_000;

export interface RecordOptions {
  readonly sources: readonly Source[];
  readonly out: string;
  readonly forMs?: number | undefined;
  readonly refreshEveryMs: number;
}

export type Recorded = LiveTape['counts'] & { readonly file: string; readonly warnings: string[] };

interface Link {
  readonly source: Source;
  readonly connection: VenueConnection;
  readonly follower: Follower;
  state?: FeedHealth['state'];
}

/** Records until the job is stopped or the time is up. */
export async function record(options: RecordOptions, outerJob: Job): Promise<Recorded> {
  const ending = new AbortController();
  const job = { ...outerJob, signal: AbortSignal.any([outerJob.signal, ending.signal]) };
  const warnings = new Set<string>();
  const warn = (warning: string): void => {
    if (!warnings.has(warning)) job.note(`Warning: ${warning}`);
    warnings.add(warning);
  };

  await using stack = new AsyncDisposableStack();
  let tape: LiveTape | undefined;
  const opened = [];
  for (const source of options.sources) {
    const connection = await openSource(source, job, stack, (events) => {
      for (const event of events) tape?.take(event);
    });
    const found = await withRetries(job, () => connection.markets.discover(source.selection)).catch(
      (error: unknown) => {
        throw job.signal.aborted
          ? new Refusal('unavailable', 'Stopped before anything was recorded.')
          : error;
      },
    );
    opened.push({ source, connection, ...found });
  }
  const firstWarnings = opened.flatMap((venue) => venue.warnings);
  const marketCount = opened.flatMap(({ markets }) => markets).length;
  if (marketCount === 0) throw refuseEmptySelection(firstWarnings);
  firstWarnings.forEach(warn);

  const file = stack.adopt(new TapeFile(options.out, Date.now()), (made) => made.close());
  tape = new LiveTape((line) => file.add(line), Date.now());
  file.flush();
  const links: Link[] = [];
  for (const { source, connection, markets } of opened) {
    const follower = new Follower(connection.markets, tape);
    await follower.select(markets);
    links.push({ source, connection, follower });
  }
  job.note(`Recording ${marketCount} ${marketCount === 1 ? 'market' : 'markets'} to ${file.path}`);

  const refreshing = links.map((link) => keepSelecting(link, options.refreshEveryMs, job, warn));
  try {
    await keepFlushing({ file, tape, links }, Date.now() + (options.forMs ?? Infinity), job);
  } finally {
    ending.abort();
    await Promise.all(refreshing);
    tape.end(Date.now());
    file.flush();
  }
  return { file: file.path, ...tape.counts, warnings: [...warnings] };
}

async function keepFlushing(
  { file, tape, links }: { file: TapeFile; tape: LiveTape; links: readonly Link[] },
  untilMs: number,
  { signal, note }: Job,
): Promise<void> {
  let sleepsSeen = 0;
  while (Date.now() < untilMs) {
    await pause(Math.min(FLUSH_EVERY_MS, untilMs - Date.now()), signal);
    if (signal.aborted) return;
    tape.advanceTo(Date.now());
    file.flush();
    if (tape.sleeps > sleepsSeen) for (const { follower } of links) follower.restart();
    sleepsSeen = tape.sleeps;

    for (const link of links) {
      const { state, detail } = link.connection.health();
      if (state !== link.state) note([link.source.venue, state, detail].filter(Boolean).join(': '));
      link.state = state;
    }
    if (links.every(({ state }) => state === 'blocked'))
      throw new Refusal(
        'forbidden',
        `Every venue refuses this connection. ${file.path} holds what came before.`,
      );
  }
}

async function keepSelecting(
  { source, connection, follower }: Link,
  everyMs: number,
  job: Job,
  warn: (warning: string) => void,
): Promise<void> {
  for (;;) {
    await pause(everyMs, job.signal);
    if (job.signal.aborted) return;
    try {
      const { markets, warnings } = await withRetries(job, () =>
        connection.markets.discover(source.selection),
      );
      await follower.select(markets);
      warnings.forEach(warn);
    } catch (error) {
      if (!job.signal.aborted) job.note(`The selection stays as it was: ${messageOf(error)}`);
    }
  }
}
