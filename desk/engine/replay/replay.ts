import { messageOf } from '#base/errors.ts';
import type { MarketEvent, MarketFeed } from '#markets/events.ts';

/** Keeps the engine answering proposals when the speed asks for more than the machine can do. */
const EVENTS_PER_STEP_MAX = 5_000;
/** A stretch this long with no event may be skipped. */
const SKIP_GAP_MS = 5 * 60_000;
/** A process that was suspended carries on from where it was. */
const STEP_WALL_MS_MAX = 1_000;

export type Ending = { readonly status: 'ended' } | { readonly status: 'failed'; readonly fault: string };

export interface Pace {
  readonly speed: number;
  readonly skipAfterWallMs: number;
}

/** Plays a feed against the wall clock. Every event up to its own clock has been given out, and none after. */
export class Replay {
  readonly #batches: AsyncIterator<readonly MarketEvent[]>;
  #batch: readonly MarketEvent[] = [];
  #position = 0;
  #ending: Ending | undefined;
  #clockMs: number | undefined;
  #steppedAtWallMs: number | undefined;
  #lastEventAtMs = -Infinity;
  #quietWallMs = 0;

  constructor(feed: MarketFeed) {
    this.#batches = feed[Symbol.asyncIterator]();
  }

  /** Undefined until the first event. */
  get clockMs(): number | undefined {
    return this.#clockMs === undefined ? undefined : Math.floor(this.#clockMs);
  }

  get ending(): Ending | undefined {
    return this.#ending;
  }

  /** How long the caller may sleep before there is something to play. */
  wallMsUntil(dueMs: number, speed: number): number {
    const nextMs = Math.min(dueMs, this.#batch[this.#position]?.atMs ?? Infinity);
    return (nextMs - (this.#clockMs ?? 0)) / speed;
  }

  /** Plays toward a stored clock without waiting. Gives false while there is more to catch up. */
  async catchUp(clockMs: number, play: (event: MarketEvent) => void): Promise<boolean> {
    const reached = await this.#playUntil(clockMs, play);
    if (reached) this.#clockMs = clockMs;
    return reached;
  }

  /** Moves the clock on by the wall time since the last step. */
  async step(
    wallMs: number,
    { speed, skipAfterWallMs }: Pace,
    play: (event: MarketEvent) => void,
  ): Promise<void> {
    const next = this.#batch[this.#position] ?? (await this.#refill());
    if (!next) return;
    const elapsedWallMs = Math.min(STEP_WALL_MS_MAX, wallMs - (this.#steppedAtWallMs ?? wallMs));
    this.#steppedAtWallMs = wallMs;
    this.#quietWallMs += elapsedWallMs;

    let targetMs = (this.#clockMs ?? next.atMs) + elapsedWallMs * speed;
    const isLongGap = next.atMs - this.#lastEventAtMs >= SKIP_GAP_MS && this.#quietWallMs >= skipAfterWallMs;
    if (isLongGap) targetMs = Math.max(targetMs, next.atMs);

    const reached = await this.#playUntil(targetMs, play);
    this.#clockMs = reached && !this.#ending ? targetMs : this.#lastEventAtMs;
  }

  async close(): Promise<void> {
    await this.#batches.return?.();
  }

  async #playUntil(targetMs: number, play: (event: MarketEvent) => void): Promise<boolean> {
    for (let played = 0; ; played++) {
      const event = this.#batch[this.#position] ?? (await this.#refill());
      if (!event || event.atMs > targetMs) return true;
      // Never between two events of one millisecond: a restart takes all of it as played.
      if (played >= EVENTS_PER_STEP_MAX && event.atMs > this.#lastEventAtMs) return false;
      this.#position++;
      this.#lastEventAtMs = event.atMs;
      this.#quietWallMs = 0;
      play(event);
    }
  }

  async #refill(): Promise<MarketEvent | undefined> {
    while (!this.#ending && this.#position >= this.#batch.length) {
      try {
        const read = await this.#batches.next();
        if (read.done) this.#ending = { status: 'ended' };
        else [this.#batch, this.#position] = [read.value, 0];
      } catch (error) {
        this.#ending = { status: 'failed', fault: messageOf(error) };
      }
    }
    return this.#batch[this.#position];
  }
}
