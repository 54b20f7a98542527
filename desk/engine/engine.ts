import { notification } from '#base/database/notifications.ts';
import { Doorbell } from '#base/doorbell.ts';
import { systemActor } from '#core/actions/actor.ts';
import { makeChange, type Change } from '#core/actions/change.ts';
import type { Core } from '#core/core.ts';
import { observe } from '#core/instance/metrics.ts';
import { denialCount, verdictSeconds } from '../upkeep/metrics.ts';
import { venues } from '#markets/venues.ts';
import { reasonToJson } from '#risk/index.ts';
import { readDesk, type StoredDesk } from '../desks/desk.ts';
import { Batch } from './batch.ts';
import type { Driver } from './driver.ts';
import { Floor } from './floor.ts';
import type { Sitting } from './gatekeeper.ts';
import { inboxTopicOf, verdictTopicOf, type Message } from './inbox.ts';
import { renewLease, type Lease } from './lease.ts';
import { collectMail, PROPOSALS_PER_BATCH_MAX, type Mail } from './mail.ts';
import { ReplayDriver } from './replay/replay-driver.ts';
import { restore } from './restore.ts';
import { storeBatch } from './store-batch.ts';

/** Prices are stored, and agents woken for them, this often on the wall clock. It also renews the lease. */
const FLUSH_EVERY_MS = 500;
const FLUSH_AFTER_END_EVERY_MS = 2_000;
const STEP_EVERY_MS_MIN = 10;
const LARGEST_KEPT = 10;
/** The real time in which a forecast reaches the gate, which a fast replay must not count as age. */
const HANDOVER_SECONDS = 2;

const engineActor = systemActor('Desk engine');

interface Parts {
  readonly core: Core;
  readonly lease: Lease;
  readonly floor: Floor;
  readonly driver: Driver;
  readonly doorbell: Doorbell;
}

/**
 * One desk's loop: move the floor on, then commit what happened together with the verdicts on what was proposed.
 * Memory runs ahead of the database, so any failure ends the engine, and its successor starts from what is stored.
 */
class Engine {
  readonly #parts: Parts;
  #desk: StoredDesk;
  #hasMail = true;
  #flushAtMs = 0;
  #isStandingStale = true;

  constructor(parts: Parts, desk: StoredDesk) {
    this.#parts = parts;
    this.#desk = desk;
  }

  readonly onMail = (): void => {
    this.#hasMail = true;
    this.#parts.doorbell.ring();
  };

  /** Ends when it is stopped, or when the desk's venues are changed, which its successor connects to. */
  async run(stopping: AbortSignal): Promise<void> {
    const { floor, driver, doorbell } = this.#parts;
    const { venuesVersion } = this.#desk;
    await driver.begin(stopping);
    if (stopping.aborted) return;

    while (!stopping.aborted && this.#desk.venuesVersion === venuesVersion) {
      await driver.step(this.#desk);
      if (this.#hasMail || floor.batch.isUrgent || performance.now() >= this.#flushAtMs) await this.#commit();
      const idleMs = Math.min(driver.idleMs(this.#desk), this.#flushAtMs - performance.now());
      await doorbell.wait(Math.max(STEP_EVERY_MS_MIN, idleMs));
    }
    if (!driver.drain) return;
    await driver.drain();
    await driver.step(this.#desk);
    await this.#commit({ takesMail: false });
  }

  async #commit({ takesMail = true } = {}): Promise<void> {
    const { core, lease, floor, driver } = this.#parts;
    const { batch } = floor;
    this.#hasMail = false;
    if (floor.recorder.mustFlush || batch.news.length > 0 || performance.now() >= this.#flushAtMs) {
      if (driver.clockMs !== undefined) floor.flushPrices(driver.clockMs);
      this.#flushAtMs =
        performance.now() + (driver.feed === 'ended' ? FLUSH_AFTER_END_EVERY_MS : FLUSH_EVERY_MS);
    }

    const judged = await makeChange(core, lease.companyId, engineActor, async (change) => {
      const desk = await renewLease(change.db, lease);
      const { limits } =
        desk.limitsVersion === this.#desk.limitsVersion ? this.#desk : await readDesk(change);
      // Orders must not go to venues that are no longer the desk's.
      const isCurrent = takesMail && desk.venuesVersion === this.#desk.venuesVersion;
      this.#desk = { ...desk, limits, running: true };
      floor.losses.terms = this.#desk;
      const mail = isCurrent ? await collectMail(change) : { messages: [], proposals: [] };
      await floor.bets.hear(change, mail.messages, driver.clockMs ?? Date.now());
      await floor.baskets.catchUp(change, mail);
      const judgedIds = this.#answer(mail, isCurrent);
      await floor.prepareOrders();
      await storeBatch(change, batch);
      await floor.bets.store(change);
      await driver.store?.(change);
      await this.#storeDesk(change, judgedIds);
      return mail.proposals;
    });

    floor.batch = new Batch();
    floor.send(batch.toSend);
    for (const { createdAt } of judged)
      observe(verdictSeconds, {}, (Date.now() - createdAt.getTime()) / 1_000);
    for (const { denials } of batch.proposals)
      for (const { code } of denials) observe(denialCount, { company: lease.companyId, code });
  }

  /** Gives the ids of the new proposals and baskets. The desk's state is settled first, so that every verdict sees it. */
  #answer({ messages, proposals }: Mail, maySend: boolean): string[] {
    const { floor, driver } = this.#parts;
    const wasSent = (kind: Message['kind']): boolean => messages.some((message) => message.kind === kind);
    if (wasSent('resumed')) floor.losses.forgive();
    if (wasSent('halted')) floor.halt();
    if (wasSent('tightened')) floor.stopNewRisk({ code: 'DESK_REDUCE_ONLY' });
    if (wasSent('paused')) floor.pause(this.#desk.paused);
    floor.fund(this.#desk.strategies);
    this.#tighten();

    const { state: deskState, limits, limitsVersion, bankroll, paused, strategies } = this.#desk;
    const sitting: Sitting = {
      ...{ batch: floor.batch, deskState, limits, limitsVersion, bankroll, paused, strategies },
      guards: {
        ...limits,
        forecastAgeSeconds:
          limits.forecastAgeSeconds + HANDOVER_SECONDS * Math.max(0, Math.floor(this.#desk.speed) - 1),
      },
      breaches: floor.losses.breaches(),
      nowMs: driver.clockMs ?? 0,
      conditionsFor: (terms) => driver.conditionsFor(terms),
      admits: (terms) => floor.venueFor(terms.marketId)?.admit() ?? false,
    };
    const stopped = messages.flatMap((each) => (each.kind === 'agent-stopped' ? each.agentId : []));
    for (const agentId of stopped) floor.cancelRestingEntriesOf(agentId);
    for (const message of messages) this.#hear(message, sitting);
    // Before new proposals, so that a hedge has first call on its venue's rate limit.
    if (maySend) floor.baskets.work(sitting);
    for (const proposal of proposals) floor.gatekeeper.judgeNew(proposal, sitting, stopped);
    if (proposals.length === PROPOSALS_PER_BATCH_MAX) this.onMail();
    floor.baskets.tidy();
    const basketIds = messages.flatMap((each) => (each.kind === 'basket-proposed' ? each.basketId : []));
    // One that does not fit in the notification is found by its caller's next poll.
    return [...proposals.map(({ id }) => id), ...basketIds].slice(0, PROPOSALS_PER_BATCH_MAX);
  }

  #hear(message: Message, sitting: Sitting): void {
    const { floor, driver } = this.#parts;
    const order = 'orderId' in message ? floor.blotter.find(message) : undefined;
    if ('basketId' in message) floor.baskets.hear(message, sitting);
    else if (message.kind === 'approved') floor.gatekeeper.judgeApproved(message, sitting);
    else if (message.kind === 'dropped')
      floor.gatekeeper.drop(message.proposalId, message.denial, floor.batch);
    else if (message.kind === 'cancel' && order) floor.cancel(order, message.reason);
    else if (message.kind === 'absent') floor.blotter.book({ ...message, kind: 'absent' }, order);
    else driver.hear?.(message);
  }

  /** A loss past its limit, or a difference from a venue, leaves the desk only reducing. */
  #tighten(): void {
    const { floor } = this.#parts;
    if (floor.losses.hasComeNear()) floor.batch.wake('risk', 'loss-near-limit', 'desk:state');
    const breach = floor.losses.takeBreach();
    const reason = breach ? reasonToJson(breach) : floor.batch.alarm;
    if (!reason || this.#desk.state !== 'active') return;
    this.#desk = { ...this.#desk, state: 'reduce-only', stateReason: reason.message };
    const data = { state: 'reduce-only', reason: reason.message, breach: reason };
    floor.batch.record('desk.setState', { subject: 'desk:state', data });
    floor.batch.alerts.push({
      topic: 'breaches',
      title: 'The desk may only reduce',
      detail: reason.message,
      page: '/risk',
    });
    floor.batch.wake('risk', 'desk-tightened', 'desk:state');
    floor.stopNewRisk({ code: 'DESK_REDUCE_ONLY' });
  }

  async #storeDesk(change: Change, judgedIds: readonly string[]): Promise<void> {
    const { floor, driver } = this.#parts;
    const { clockMs, feed, fault } = driver;
    const { companyId, state, stateReason } = this.#desk;
    if (feed !== this.#desk.feed || floor.batch.markets.length + floor.batch.orders.size > 0)
      change.touch('desk');
    // Ranking reads every position, so it is left out of the commits that only judge.
    this.#isStandingStale ||= floor.batch.happenings.length > 0;
    const ranks = this.#isStandingStale && (floor.batch.journal.length > 0 || judgedIds.length === 0);
    if (ranks) this.#isStandingStale = false;
    await change.db
      .updateTable('desks')
      .set({
        ...{ state, stateReason, feed, fault },
        clock: clockMs === undefined ? null : new Date(clockMs),
        standing: ranks ? JSON.stringify(floor.risk.standing(LARGEST_KEPT, clockMs ?? 0)) : undefined,
        lossWatch: floor.losses.watch && JSON.stringify(floor.losses.watch),
        exposure: JSON.stringify(
          Object.fromEntries(venues.map((venue) => [venue, floor.risk.exposure(venue)])),
        ),
      })
      .where('companyId', '=', companyId)
      .$if(judgedIds.length > 0, (update) =>
        update.returning(notification(verdictTopicOf(companyId), judgedIds.join()).as('told')),
      )
      .execute();
  }
}

/** Runs a desk until `stopping` fires, its venues change, the lease is lost or a commit fails. */
export async function runEngine(core: Core, lease: Lease, stopping: AbortSignal): Promise<void> {
  const restored = await restore({ db: core.db, companyId: lease.companyId });
  const floor = new Floor(restored);
  const doorbell = new Doorbell();
  const driver: Driver =
    restored.desk.mode === 'replay'
      ? new ReplayDriver(core, lease, floor, restored)
      : new (await import('./live/live-driver.ts')).LiveDriver(core, floor, restored, doorbell.ring);
  const engine = new Engine({ core, lease, floor, driver, doorbell }, restored.desk);

  const unsubscribe = core.notifications.subscribe(inboxTopicOf(lease.companyId), engine.onMail);
  stopping.addEventListener('abort', doorbell.ring);
  try {
    await engine.run(stopping);
    await driver.close();
  } catch (error) {
    await driver.close(error);
    throw error;
  } finally {
    unsubscribe();
  }
}
