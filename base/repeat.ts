import { setTimeout as sleep } from 'node:timers/promises';
import { Doorbell } from './doorbell.ts';
import type { Log } from './log.ts';

export interface Stoppable {
  stop(): Promise<void>;
}

export interface Repeating extends Stoppable {
  /** Cuts the present pause short. */
  readonly hurry: () => void;
}

/** Waits, and returns early rather than throwing when the signal fires. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => undefined);
}

/** Runs a chore now and then after each pause, never two at once. A failure is logged and the chore goes on. */
export function repeat(log: Log, name: string, pauseMs: number, chore: () => Promise<void>): Repeating {
  const doorbell = new Doorbell();
  const stopping = new AbortController();
  const loop = (async (): Promise<void> => {
    while (!stopping.signal.aborted) {
      await Promise.try(chore).catch((error: unknown) => log.warn({ err: error }, `${name} failed`));
      await doorbell.wait(pauseMs);
    }
  })();
  return {
    hurry: doorbell.ring,
    stop: (): Promise<void> => {
      stopping.abort();
      doorbell.ring();
      return loop;
    },
  };
}
