import { Refusal } from '#base/errors.ts';
import type { MarketEvent, MarketFeed } from '#markets/events.ts';
import { eventsOf } from './episode.ts';
import { CYCLE_MS, LEAD_MS, LIFE_CYCLES } from './plot.ts';
import { episodesOf, FIRST_CYCLE } from './schedule.ts';

/** A minute on the desk's clock takes a second. */
export const DEFAULT_PRACTICE_SPEED = 60;
/** Results are left to chance. This seed was chosen because its first day stays clear of the loss limit. */
export const DEFAULT_PRACTICE_SEED = 19;

export interface PracticeOptions {
  readonly seed: number;
  /** When the first markets are listed. Keep it the same when resuming. */
  readonly startMs: number;
  /** Leaves out the markets that settled before this. The rest come whole, from their listing on. */
  readonly resumeAtMs?: number | undefined;
}

/** Endless made-up markets, the same for the same seed. It never waits: its reader sets the pace. */
export function practiceFeed({ seed, startMs, resumeAtMs = startMs }: PracticeOptions): MarketFeed {
  for (const [name, value] of Object.entries({ seed, startMs, resumeAtMs })) {
    if (!Number.isSafeInteger(value)) {
      throw new Refusal(
        'invalid_input',
        `The practice markets need a whole number as ${name}, not ${value}.`,
      );
    }
  }
  return { [Symbol.asyncIterator]: () => batches(seed, startMs, resumeAtMs) };
}

async function* batches(seed: number, startMs: number, resumeAtMs: number): AsyncGenerator<MarketEvent[]> {
  const oldestAlive = Math.floor((resumeAtMs - startMs) / CYCLE_MS) - LIFE_CYCLES;
  let waiting: MarketEvent[] = [];
  for (let cycle = Math.max(FIRST_CYCLE, oldestAlive); ; cycle++) {
    const added = episodesOf(seed, startMs, cycle)
      .filter(({ cycleStartMs, plot }) => cycleStartMs + plot.settleMs >= resumeAtMs)
      .flatMap((episode) => eventsOf(episode, startMs));
    // The sort is stable, so events of one millisecond keep their order whichever markets are left out.
    waiting = [...waiting, ...added].toSorted((a, b) => a.atMs - b.atMs);
    const nextListingMs = startMs + (cycle + 1) * CYCLE_MS - LEAD_MS;
    const batch = waiting.splice(0, waiting.findLastIndex(({ atMs }) => atMs < nextListingMs) + 1);
    if (batch.length > 0) yield batch;
  }
}
