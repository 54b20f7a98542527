import type { Core } from '#core/core.ts';
import { WATCH_INTERVAL_MS } from '#core/live/live-updates.ts';
import type { FeedStatus, StoredDesk } from '../../desks/desk.ts';
import type { Conditions, Driver } from '../driver.ts';
import type { Floor } from '../floor.ts';
import { renewLease, type Lease } from '../lease.ts';
import type { Restored } from '../restore.ts';
import { openFeed } from './feeds.ts';
import { Replay, type Pace } from './replay.ts';

/** How long agents, or a person who is not at the desk, have to act before a quiet stretch is skipped. */
const SKIP_AFTER_MS = 3_000;
const SKIP_WHILE_ASKING_AFTER_MS = 30_000;

export class ReplayDriver implements Driver {
  readonly #core: Core;
  readonly #lease: Lease;
  readonly #floor: Floor;
  readonly #restored: Restored;
  readonly #replay: Replay;
  readonly #unsubscribe: () => void;
  #watchedUntilMs = 0;

  constructor(core: Core, lease: Lease, floor: Floor, restored: Restored) {
    this.#core = core;
    this.#lease = lease;
    this.#floor = floor;
    this.#restored = restored;
    this.#replay = new Replay(openFeed(restored.desk));
    this.#unsubscribe = core.live.onWatcher(lease.companyId, () => {
      this.#watchedUntilMs = performance.now() + 2 * WATCH_INTERVAL_MS;
    });
  }

  get clockMs(): number | undefined {
    return this.#replay.clockMs;
  }

  get feed(): FeedStatus {
    return this.#replay.ending?.status ?? (this.#isSlowed ? 'slowed' : 'running');
  }

  get fault(): string | null {
    const { ending } = this.#replay;
    return ending?.status === 'failed' ? ending.fault : null;
  }

  idleMs(desk: StoredDesk): number {
    return this.#replay.wallMsUntil(this.#floor.paper.nextDueMs, this.#paceOf(desk).speed);
  }

  async begin(stopping: AbortSignal): Promise<void> {
    const clockMs = this.#restored.desk.clock?.getTime();
    if (clockMs === undefined) return;
    for (let done = false; !done && !stopping.aborted;) {
      done = await this.#replay.catchUp(clockMs, (event) => this.#floor.recall(event));
      this.#floor.recorder.forgetHistory();
      await renewLease(this.#core.db, this.#lease);
    }
    this.#floor.resume(this.#restored, clockMs);
  }

  async step(desk: StoredDesk): Promise<void> {
    const floor = this.#floor;
    await this.#replay.step(performance.now(), this.#paceOf(desk), (event) => floor.play(event));
    if (this.clockMs !== undefined) floor.advanceTo(this.clockMs);
    if (this.#replay.ending) floor.closeDown();
  }

  conditionsFor(): Conditions {
    return { feedAlive: this.#replay.ending === undefined };
  }

  close(): Promise<void> {
    this.#unsubscribe();
    return this.#replay.close();
  }

  get #isAsking(): boolean {
    const { gatekeeper, openBaskets } = this.#floor;
    return gatekeeper.waiting.size + openBaskets.withStatus('awaiting_approval').length > 0;
  }

  /** A person should decide on the prices that they are looking at. */
  get #isSlowed(): boolean {
    return this.#isAsking && performance.now() < this.#watchedUntilMs;
  }

  #paceOf({ speed }: StoredDesk): Pace {
    if (this.#isSlowed) return { speed: Math.min(1, speed), skipAfterWallMs: Infinity };
    return { speed, skipAfterWallMs: this.#isAsking ? SKIP_WHILE_ASKING_AFTER_MS : SKIP_AFTER_MS };
  }
}
