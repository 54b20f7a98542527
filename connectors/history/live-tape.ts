import { MarketBoard } from '#markets/board.ts';
import type { MarketEvent } from '#markets/events.ts';
import { headerLine } from '../recordings/vigil/header.ts';
import { endLine, eventLine, type RecordedEvent } from '../recordings/vigil/lines.ts';

/** It is woken every second, so a silence this long means that the machine slept or the process was suspended. */
const ASLEEP_AFTER_MS = 60_000;

/** Turns live events into the lines of a recording, such that the books rebuilt from them are never wrong. */
export class LiveTape {
  readonly counts = { markets: 0, events: 0, gaps: 0, results: 0 };
  /** How often it has found that time passed unseen. Every book then needs a new snapshot. */
  sleeps = 0;
  readonly #write: (line: string) => void;
  readonly #board = new MarketBoard();
  #clockMs: number;

  constructor(write: (line: string) => void, nowMs: number) {
    this.#write = write;
    this.#clockMs = nowMs;
    write(headerLine({ atMs: nowMs, holds: 'live' }));
  }

  isSettled(marketId: string): boolean {
    return this.#board.get(marketId)?.status === 'settled';
  }

  /** Its clock never steps back, though the machine's may. */
  advanceTo(nowMs: number): void {
    if (nowMs - this.#clockMs > ASLEEP_AFTER_MS) {
      this.sleeps++;
      for (const { market } of this.#board.listings()) this.loseBook(market.id, 'the recorder was suspended');
    }
    this.#clockMs = Math.max(this.#clockMs, nowMs);
  }

  loseBook(marketId: string, reason: string): void {
    this.take({ kind: 'gap', atMs: this.#clockMs, marketId, reason });
  }

  take(event: MarketEvent): void {
    if (event.kind === 'news') return;
    this.advanceTo(event.atMs);
    const { kind, marketId } = event;
    const known = this.#board.get(marketId);
    const needsBook = kind === 'level' || kind === 'delta' || kind === 'gap';
    if (needsBook && known?.book.fault !== undefined) return;
    const listing = this.#board.apply(event);
    if (!listing) return;

    const atMs = this.#clockMs;
    const reason = listing.book.fault;
    this.#add(
      needsBook && reason !== undefined ? { kind: 'gap', atMs, marketId, reason } : { ...event, atMs },
    );
    if (known) return;
    this.counts.markets++;
    // A market is open when it is listed, even if the recording before this one left it paused.
    this.#add({ kind: 'status', atMs, marketId, status: 'open' });
  }

  end(nowMs: number): void {
    this.advanceTo(nowMs);
    this.#write(endLine(this.#clockMs));
  }

  #add(event: RecordedEvent): void {
    this.counts.events++;
    if (event.kind === 'gap') this.counts.gaps++;
    if (event.kind === 'settled') this.counts.results++;
    this.#write(eventLine(event));
  }
}
