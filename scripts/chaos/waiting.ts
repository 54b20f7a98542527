import { setTimeout as sleep } from 'node:timers/promises';

/** Far longer than any recovery, so that only a desk that is stuck reaches it. */
const PATIENCE_MS = 90_000;

/** Asks until the answer is neither false nor undefined. */
export async function until<Found>(
  what: string,
  look: () => Found | false | undefined | Promise<Found | false | undefined>,
  everyMs = 25,
): Promise<Found> {
  for (const deadlineMs = Date.now() + PATIENCE_MS; Date.now() < deadlineMs; await sleep(everyMs)) {
    const found = await look();
    if (found !== false && found !== undefined) return found;
  }
  throw new Error(`Waited ${PATIENCE_MS / 1_000} s for ${what}.`);
}
