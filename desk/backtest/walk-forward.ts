import { Refusal } from '#base/errors.ts';
import type { MarketFeed } from '#markets/events.ts';
import { parametersOrFault } from '#strategies/pricing/parameters.ts';
import type { ParameterValues, Strategy } from '#strategies/strategy.ts';
import type { Appointment } from './fold.ts';
import type { Trial } from './trial.ts';

const CANDIDATES_MAX = 100;
export const WINDOWS = 5;
const MINUTE_MS = 60_000;

export type Sweep = Readonly<Record<string, readonly string[]>>;

export interface Window {
  readonly fromMs: number;
  readonly params: ParameterValues;
  readonly chosenBy: 'profit' | 'brier' | 'order';
}

export function checkedParameters({ params }: Strategy, given: ParameterValues): ParameterValues {
  const values = parametersOrFault(params, given);
  if (typeof values === 'string') throw new Refusal('invalid_input', values);
  return values;
}

/** Every combination of the swept values, with the fixed ones beside them. */
export function candidatesOf(strategy: Strategy, fixed: ParameterValues, sweep: Sweep): ParameterValues[] {
  const count = Object.values(sweep).reduce((product, { length }) => product * length, 1);
  if (count > CANDIDATES_MAX)
    throw new Refusal(
      'too_large',
      `The sweep has ${count} combinations, and the limit is ${CANDIDATES_MAX}.`,
    );
  let combinations = [fixed];
  for (const [name, values] of Object.entries(sweep)) {
    if (Object.hasOwn(fixed, name))
      throw new Refusal('invalid_input', `The parameter ${name} is both fixed and swept.`);
    combinations = combinations.flatMap((others) => values.map((value) => ({ ...others, [name]: value })));
  }
  return combinations.map((given) => checkedParameters(strategy, given));
}

/** Where each window but the first starts. They share out the minutes in which something happened. */
export async function windowStartsIn(feed: MarketFeed): Promise<number[]> {
  const minutesMs: number[] = [];
  for await (const events of feed) {
    for (const { atMs } of events)
      if (atMs >= (minutesMs.at(-1) ?? -Infinity) + MINUTE_MS) minutesMs.push(atMs);
  }
  if (minutesMs.length < WINDOWS)
    throw new Refusal(
      'invalid_input',
      `The recording is too short to be cut into ${WINDOWS} windows for a sweep.`,
    );
  // Just before a moment, so that all of that moment belongs to the new window.
  return Array.from(
    { length: WINDOWS - 1 },
    (_, index) => minutesMs[Math.floor((minutesMs.length * (index + 1)) / WINDOWS)]! - 1,
  );
}

/**
 * The candidates run out of sight. At the start of each window but the first, the reported trial takes up the
 * parameters of the one that has done best so far, so nothing that it does was chosen with hindsight.
 */
export class WalkForward implements Appointment {
  readonly windows: Window[] = [];
  readonly #reported: Trial;
  readonly #candidates: readonly Trial[];
  readonly #startsMs: readonly number[];

  constructor(reported: Trial, candidates: readonly Trial[], startsMs: readonly number[]) {
    this.#reported = reported;
    this.#candidates = candidates;
    this.#startsMs = startsMs;
  }

  get dueAtMs(): number {
    return this.#startsMs[this.windows.length] ?? Infinity;
  }

  keep(): void {
    const profits = this.#candidates.map(({ account }) => account.risk.equity());
    const gains = this.#candidates.map(({ scorer }) => scorer.brierGain);
    const chosenBy = new Set(profits).size > 1 ? 'profit' : new Set(gains).size > 1 ? 'brier' : 'order';
    const merits = chosenBy === 'profit' ? profits : gains;
    const params = this.#candidates[merits.indexOf(Math.max(...merits))]!.params!;
    this.#reported.params = params;
    this.windows.push({ fromMs: this.dueAtMs + 1, params, chosenBy });
  }
}
