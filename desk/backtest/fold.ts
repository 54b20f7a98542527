import { Refusal } from '#base/errors.ts';
import { TIMED_OUT, withinTime } from '#base/time-limit.ts';
import type { LevelEvent, MarketEvent, MarketFeed } from '#markets/events.ts';
import type { Known } from '#strategies/pricing/input.ts';
import { pricingFailure, runStrategy, type PricingFailure } from '#strategies/pricing/run.ts';
import type { Strategy } from '#strategies/strategy.ts';
import type { Trial } from './trial.ts';
import type { Watch } from './watch.ts';
import type { WatchedMarket } from './watched-market.ts';

/** As often as a desk stores prices and wakes its agents for them. */
const LOOK_EVERY_MS = 500;
const TRADER_ROUND_EVERY_MS = 5 * 60_000;
const PRICING_MS_MAX = 5_000;
/** One time limit covers all the pricings that begin within this long. */
const SLICE_MS = 200;
/** Setting a time limit costs as much as playing a thousand events. */
const EVENTS_PER_LIMIT_MIN = 16_000;

/** Something to do at a time on the recording's clock, once every event up to that time has been played. */
export interface Appointment {
  readonly dueAtMs: number;
  keep(): void;
  /** Told of each market that is due to be priced. */
  onPrice?(watched: WatchedMarket): void;
}

export interface FoldParts {
  readonly watch: Watch;
  readonly trials: readonly Trial[];
  readonly strategy?: Strategy | undefined;
  readonly appointment?: Appointment | undefined;
  readonly pricingMsMax?: number | undefined;
}

/** Plays a recording to some trials, with each agent acting the instant that it is woken. */
export class Fold {
  startMs: number | undefined;
  nowMs = -Infinity;
  readonly #parts: FoldParts;
  #lookAtMs = Infinity;
  #lookedAtMs = -Infinity;
  #roundAtMs = -Infinity;
  #pricing: Known | undefined;

  constructor(parts: FoldParts) {
    this.#parts = parts;
  }

  async run(feed: MarketFeed): Promise<void> {
    const batches: (readonly MarketEvent[])[] = [];
    let waiting = 0;
    for await (const events of feed) {
      batches.push(events);
      if ((waiting += events.length) < EVENTS_PER_LIMIT_MIN) continue;
      this.#guard(this.#playAll(batches.splice(0)));
      waiting = 0;
    }
    this.#guard(this.#playAll(batches));
    this.#guard(this.#catchUp(this.nowMs + 1));
    for (const { account } of this.#parts.trials) account.close();
  }

  #guard(steps: Iterator<void>): void {
    const { strategy, pricingMsMax = PRICING_MS_MAX } = this.#parts;
    const slice = (): boolean => {
      const endMs = performance.now() + SLICE_MS;
      while (!steps.next().done) if (performance.now() > endMs) return false;
      return true;
    };
    let isDone: boolean | typeof TIMED_OUT = false;
    while (isDone === false) isDone = withinTime(pricingMsMax + SLICE_MS, slice);
    if (isDone !== TIMED_OUT) return;
    const what = `did not answer within ${pricingMsMax / 1_000} s.`;
    if (!strategy || !this.#pricing) throw new Error(`The backtest itself ${what}`);
    throw this.#stoppedBy(pricingFailure(strategy.name, this.#pricing, 'hung', what));
  }

  #stoppedBy({ message }: PricingFailure): Refusal {
    return new Refusal(
      'invalid_input',
      `The backtest stopped at ${new Date(this.nowMs).toISOString()}. ${message}`,
    );
  }

  *#playAll(batches: readonly (readonly MarketEvent[])[]): Generator<void> {
    for (const events of batches) yield* this.#play(events);
  }

  /** Pauses after each pricing, so that the time limit applies to one at a time. */
  *#play(events: readonly MarketEvent[]): Generator<void> {
    for (let index = 0; (index = this.#playWhileNothingIsDue(events, index)) < events.length; index++) {
      const event = events[index]!;
      yield* this.#catchUp(event.atMs);
      this.#advanceTo(event.atMs);
      // A price and its result can share a row, and then the price must be forecast first.
      if (this.#endsBareMarket(event)) yield* this.#look();
      this.#apply(event);
    }
  }

  #playWhileNothingIsDue(events: readonly MarketEvent[], from: number): number {
    const appointedMs = this.#parts.appointment?.dueAtMs ?? Infinity;
    for (let index = from; index < events.length; index++) {
      const event = events[index]!;
      const { atMs, kind } = event;
      if (atMs > this.#lookAtMs || atMs > appointedMs || kind === 'settled') return index;
      this.#advanceTo(atMs);
      if (kind === 'delta' || kind === 'level') this.#changeLevel(event);
      else this.#apply(event);
    }
    return events.length;
  }

  #endsBareMarket(event: MarketEvent): boolean {
    return event.kind === 'settled' && this.#parts.watch.get(event.marketId)?.barePrice !== undefined;
  }

  *#catchUp(beforeMs: number): Generator<void> {
    const { appointment } = this.#parts;
    for (;;) {
      const atMs = Math.min(this.#lookAtMs, appointment?.dueAtMs ?? Infinity);
      if (atMs >= beforeMs) return;
      if (this.startMs !== undefined) this.#advanceTo(atMs);
      if (atMs === appointment?.dueAtMs) yield appointment.keep();
      else yield* this.#look();
    }
  }

  #advanceTo(nowMs: number): void {
    if (nowMs <= this.nowMs) return;
    this.startMs ??= nowMs;
    this.nowMs = nowMs;
    for (const { account } of this.#parts.trials) account.advanceTo(nowMs);
  }

  /** Nearly every event of a tape is one of these, and code that meets only them is compiled to be fast. */
  #changeLevel(event: LevelEvent): void {
    const watched = this.#parts.watch.get(event.marketId);
    if (!watched) return;
    const isQuiet = watched.changeLevel(event);
    if (!isQuiet) {
      this.#parts.watch.note(watched, event);
      this.#planLook();
    }
    for (const { account } of this.#parts.trials) {
      account.match(event);
      if (!isQuiet) account.mark(watched.listing);
    }
  }

  #planLook(): void {
    const { hasChanges, shelf } = this.#parts.watch;
    this.#lookAtMs = Math.max(
      hasChanges ? this.nowMs : shelf.nextAtMs,
      this.nowMs,
      this.#lookedAtMs + LOOK_EVERY_MS,
    );
  }

  #apply(event: MarketEvent): void {
    if (event.kind === 'delta' || event.kind === 'level') return this.#changeLevel(event);
    const { watch, trials } = this.#parts;
    const watched = event.kind === 'news' ? watch.readNews(event) : watch.apply(event);
    this.#planLook();
    if (!watched || event.kind === 'news') return;
    for (const trial of trials) {
      trial.account.match(event);
      if (event.kind === 'settled') trial.settle(watched, event.payout);
      else if (event.kind !== 'trade') trial.account.mark(watched.listing);
    }
    if (event.kind === 'settled') watch.forget(watched);
  }

  *#look(): Generator<void> {
    const { watch, trials, strategy, appointment } = this.#parts;
    const due = watch.takeDue(this.nowMs);
    this.#lookedAtMs = this.nowMs;
    this.#planLook();
    for (const watched of due) {
      if (strategy) yield* this.#price(strategy, watched);
      else yield appointment?.onPrice?.(watched);
    }
    if (this.nowMs < this.#roundAtMs) return;
    this.#roundAtMs = this.nowMs + TRADER_ROUND_EVERY_MS;
    for (const { trader } of trials) trader.doRound();
  }

  *#price(strategy: Strategy, watched: WatchedMarket): Generator<void> {
    const known = this.#parts.watch.known(watched, this.nowMs);
    for (const trial of this.#parts.trials) {
      if (!trial.params) continue;
      this.#pricing = known;
      const result = runStrategy(strategy, trial.withPosition(known), trial.params);
      this.#pricing = undefined;
      if (result.kind === 'error') throw this.#stoppedBy(result);
      yield trial.answer(watched, result);
    }
  }
}
