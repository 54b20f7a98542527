const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
/** Clocks change only on a quarter of an hour. */
const STEP_MS = 15 * MINUTE_MS;

/** Turns a zone's wall-clock times into UTC. An unknown name throws a RangeError. */
export class TimeZone {
  readonly #format: Intl.DateTimeFormat;
  readonly #offsetsByStep = new Map<number, number[]>();

  constructor(timeZone: string) {
    this.#format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  }

  /** Nothing for a time that a change of the clocks repeats or skips. */
  utcOf(wallMs: number): number | undefined {
    const step = Math.floor(wallMs / STEP_MS);
    let offsets = this.#offsetsByStep.get(step);
    if (!offsets) {
      const around = new Set([this.#offsetAt(wallMs - DAY_MS), this.#offsetAt(wallMs + DAY_MS)]);
      offsets = [...around].filter((offset) => this.#offsetAt(wallMs - offset) === offset);
      this.#offsetsByStep.set(step, offsets);
    }
    return offsets.length === 1 ? wallMs - offsets[0]! : undefined;
  }

  #offsetAt(utcMs: number): number {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(this.#format.format(utcMs)) ?? [];
    return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE_MS;
  }
}
