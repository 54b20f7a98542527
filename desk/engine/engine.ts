import { notification } from '#base/database/notifications.ts';
import { Doorbell } from '#base/doorbell.ts';
import { systemActor } from '#core/actions/actor.ts';
import { makeChange, type Change } from '#core/actions/change.ts';
import type { Core } from '#core/core.ts';
import { WATCH_INTERVAL_MS } from '#core/live/live-updates.ts';
import { venues } from '#markets/venues.ts';
import { reasonToJson } from '#risk/index.ts';
import { readDesk, type FeedStatus, type StoredDesk } from '../desks/desk.ts';
import { Batch } from './batch.ts';
import { openFeed } from './feeds.ts';
import { Floor } from './floor.ts';
import type { Sitting } from './gatekeeper.ts';
import { inboxTopicOf, verdictTopicOf, type Message } from './inbox.ts';
import { renewLease, type Lease } from './lease.ts';

import { collectMail, PROPOSALS_PER_BATCH_MAX, type Mail } from './mail.ts';
import { Replay, type Pace } from './replay.ts';
import { restore, type Restored } from './restore.ts';
import { storeBatch } from './store-batch.ts';

/** Prices are stored, and agents woken for them, this often on the wall clock. It also renews the lease. */
const FLUSH_EVERY_MS = 500;
const FLUSH_AFTER_END_EVERY_MS = 2_000;
const STEP_EVERY_MS_MIN = 10;
/** How long agents, or a person who is not at the desk, have to act before a quiet stretch is skipped. */
const SKIP_AFTER_MS = 3_000;
const SKIP_WHILE_ASKING_AFTER_MS = 30_000;

const engineActor = systemActor('Desk engine');

/**
 * One desk's loop: play the feed, then commit what happened together with the verdicts on what was proposed.
 * Memory runs ahead of the database, so any failure ends the engine, and its successor starts from what is stored.
 */
class Engine {
  readonly #core: Core;
  readonly #lease: Lease;
  readonly #floor: Floor;
  readonly #replay: Replay;

  readonly #doorbell = new Doorbell();
  #desk: StoredDesk;
  #watchedUntilMs = 0;
  #flushAtMs = 0;

  constructor(core: Core, lease: Lease, restored: Restored) {
    this.#core = core;
    this.#lease = lease;
    this.#desk = restored.desk;
    this.#floor = new Floor(restored);
    this.#replay = new Replay(openFeed(restored.desk));
  }

  async run({ working }: Restored, stopping: AbortSignal): Promise<void> {
    const { notifications, live } = this.#core;
    await using stack = new AsyncDisposableStack();
    stack.defer(() => this.#replay.close());
    stack.defer(notifications.subscribe(inboxTopicOf(this.#lease.companyId), this.#doorbell.ring));
    stack.defer(
      live.onWatcher(
        this.#lease.companyId,
        () => (this.#watchedUntilMs = performance.now() + 2 * WATCH_INTERVAL_MS),
      ),
    );
    stopping.addEventListener('abort', this.#doorbell.ring);

    await this.#catchUp(stopping);
    if (stopping.aborted) return;
    for (const order of working) this.#floor.blotter.send(order, this.#nowMs);

    for (let hasMail = true; !stopping.aborted; hasMail = await this.#doorbell.wait(this.#sleepMs)) {
      await this.#step();
      if (hasMail || this.#floor.batch.isUrgent || performance.now() >= this.#flushAtMs) await this.#commit();
    }
  }

  get #nowMs(): number {
    return this.#replay.clockMs ?? 0;
  }

  /** A person should decide on the prices that they are looking at. */
  get #isSlowed(): boolean {
    return this.#floor.gatekeeper.waiting.size > 0 && performance.now() < this.#watchedUntilMs;
  }

  get #pace(): Pace {
    if (this.#isSlowed) return { speed: Math.min(1, this.#desk.speed), skipAfterWallMs: Infinity };
    const isAsking = this.#floor.gatekeeper.waiting.size > 0;
    return {
      speed: this.#desk.speed,
      skipAfterWallMs: isAsking ? SKIP_WHILE_ASKING_AFTER_MS : SKIP_AFTER_MS,
    };
  }

  get #sleepMs(): number {
    const untilEventMs = this.#replay.wallMsUntil(this.#floor.nextDueMs, this.#pace.speed);
    return Math.max(STEP_EVERY_MS_MIN, Math.min(untilEventMs, this.#flushAtMs - performance.now()));
  }

  async #catchUp(stopping: AbortSignal): Promise<void> {
    const clockMs = this.#desk.clock?.getTime();
    for (let done = clockMs === undefined; !done && !stopping.aborted;) {
      done = await this.#replay.catchUp(clockMs!, (event) => this.#floor.recall(event));
      this.#floor.recorder.forgetHistory();
      await renewLease(this.#core.db, this.#lease);
    }
  }

  async #step(): Promise<void> {
    const floor = this.#floor;
    await this.#replay.step(performance.now(), this.#pace, (event) => floor.play(event));
    if (this.#replay.clockMs !== undefined) floor.advanceTo(this.#nowMs);
    if (this.#replay.ending) floor.closeDown(this.#nowMs);
  }

  async #commit(): Promise<void> {
    const floor = this.#floor;
    const { batch } = floor;
    if (floor.recorder.mustFlush || batch.news.length > 0 || performance.now() >= this.#flushAtMs) {
      if (this.#replay.clockMs !== undefined) floor.flushPrices(this.#nowMs);
      this.#flushAtMs = performance.now() + (this.#replay.ending ? FLUSH_AFTER_END_EVERY_MS : FLUSH_EVERY_MS);
    }

    await makeChange(this.#core, this.#lease.companyId, engineActor, async (change) => {
      const desk = await renewLease(change.db, this.#lease);
      const { limits } =
        desk.limitsVersion === this.#desk.limitsVersion ? this.#desk : await readDesk(change);
      this.#desk = { ...desk, limits, running: true };
      floor.losses.terms = this.#desk;
      const judgedIds = this.#answer(await collectMail(change));
      await storeBatch(change, batch);
      await this.#storeDesk(change, judgedIds);
    });

    floor.batch = new Batch();
    for (const order of batch.toSend) floor.blotter.send(order, this.#nowMs);
  }

  /** Gives the ids of the new proposals. The desk's state is settled first, so that every verdict sees it. */
  #answer({ messages, proposals }: Mail): string[] {
    const floor = this.#floor;
    const wasSent = (kind: Message['kind']): boolean => messages.some((message) => message.kind === kind);
    if (wasSent('resumed')) floor.losses.forgive();
    if (wasSent('halted')) floor.halt(this.#nowMs);
    if (wasSent('tightened')) floor.stopNewRisk(this.#nowMs);
    this.#actOnLosses();

    const { state: deskState, limits, limitsVersion, bankroll } = this.#desk;
    const feedAlive = this.#replay.ending === undefined;
    const sitting: Sitting = {
      batch: floor.batch,
      deskState,
      limits,
      limitsVersion,
      bankroll,
      feedAlive,
      nowMs: this.#nowMs,
    };
    for (const message of messages) {
      if (message.kind === 'approved') floor.gatekeeper.judgeApproved(message.proposalId, sitting);
      if (message.kind === 'dropped') floor.gatekeeper.drop(message.proposalId, message.denial, floor.batch);
      if (message.kind === 'cancel')
        floor.blotter.cancel(message.orderId, message.reason, floor.batch, this.#nowMs);
    }
    for (const proposal of proposals) floor.gatekeeper.judgeNew(proposal, sitting);
    if (proposals.length === PROPOSALS_PER_BATCH_MAX) this.#doorbell.ring();
    return proposals.map(({ id }) => id);
  }

  #actOnLosses(): void {
    const breach = this.#floor.losses.takeBreach();
    if (!breach || this.#desk.state !== 'active') return;
    const reason = reasonToJson(breach);
    this.#desk = { ...this.#desk, state: 'reduce-only', stateReason: reason.message };
    this.#floor.batch.record('desk.setState', {
      subject: 'desk:state',
      data: { state: 'reduce-only', reason: reason.message, breach: reason },
    });
    this.#floor.batch.wake('risk', 'loss-limit', 'desk:state');
    this.#floor.stopNewRisk(this.#nowMs);
  }

  async #storeDesk(change: Change, judgedIds: readonly string[]): Promise<void> {
    const { clockMs, ending } = this.#replay;
    const { watch } = this.#floor.losses;
    const { companyId, state, stateReason } = this.#desk;
    const feed: FeedStatus = ending?.status ?? (this.#isSlowed ? 'slowed' : 'running');
    if (feed !== this.#desk.feed || this.#floor.batch.markets.length > 0) change.touch('desk');
    await change.db
      .updateTable('desks')
      .set({
        state,
        stateReason,
        feed,
        fault: ending?.status === 'failed' ? ending.fault : null,
        clock: clockMs === undefined ? null : new Date(clockMs),
        lossWatch: watch && JSON.stringify(watch),
        exposure: JSON.stringify(
          Object.fromEntries(venues.map((venue) => [venue, this.#floor.risk.exposure(venue)])),
        ),
      })
      .where('companyId', '=', companyId)
      .$if(judgedIds.length > 0, (update) =>
        update.returning(notification(verdictTopicOf(companyId), judgedIds.join()).as('told')),
      )
      .execute();
  }
}

/** Runs a desk until `stopping` fires, the lease is lost or a commit fails. */
export async function runEngine(core: Core, lease: Lease, stopping: AbortSignal): Promise<void> {
  const restored = await restore({ db: core.db, companyId: lease.companyId });
  await new Engine(core, lease, restored).run(restored, stopping);
}
