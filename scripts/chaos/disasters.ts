import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { CENT } from '#base/money/index.ts';
import { bookSideOf, mirrorPrice, rests } from '#markets/order.ts';
import type { Person } from './person.ts';
import { workingOrders, type Stage } from './stage.ts';
import type { Held } from './venue-proxy.ts';
import type { SimulatedVenue } from './venues.ts';
import { until } from './waiting.ts';

/** Long enough for Vigil to read what it was sent, and to start on a commit. */
const DIGEST_MS = 100;
const AWAKE_MS = 2_000;

type Kill = (stage: Stage, at: SimulatedVenue) => Promise<void>;

/** Proves that the kill struck where it was aimed. */
async function assertUnanswered({ postgres }: Stage, { mark }: Held): Promise<void> {
  const order = (await workingOrders(postgres.db)).find(({ request }) =>
    JSON.stringify(request).includes(mark),
  );
  assert.ok(order, 'an order that has left must be stored as working');
  assert.notEqual(order.status, 'open', `order ${order.id} was answered before the kill`);
}

/** Kills once the venue has taken a request. One that a fault or a refusal stops is let go, and the next is tried. */
async function killOnceTaken(
  { vigils }: Stage,
  { proxy }: SimulatedVenue,
  purpose: 'order' | 'cancel',
): Promise<Held> {
  return until(`the venue to take the next ${purpose}`, async () => {
    const held = await proxy.holdNext(purpose);
    const releaseFrames = proxy.holdFrames();
    const isTaken = await held.forward();
    if (isTaken) await vigils.kill();
    else held.deliver();
    releaseFrames();
    return isTaken && held;
  });
}

/** Each leaves Vigil dead at its step, found from the wire and the database alone. */
export const kills: Readonly<Record<string, Kill>> = {
  async 'stored but not judged'({ postgres, vigils }) {
    const killIfQueued = async (): Promise<boolean> => {
      await sleep(DIGEST_MS);
      const queued = await postgres.db
        .selectFrom('proposals')
        .select('id')
        .where('status', '=', 'queued')
        .execute();
      if (queued.length > 0) await vigils.kill();
      return queued.length > 0;
    };
    await until('a queued proposal', () => postgres.withCommitsBlocked(killIfQueued));
  },

  async 'sending but not arrived'(stage, { proxy }) {
    const held = await proxy.holdNext('order');
    await stage.vigils.kill();
    await assertUnanswered(stage, held);
  },

  async 'arrived but not answered'(stage, at) {
    await assertUnanswered(stage, await killOnceTaken(stage, at, 'order'));
  },

  async 'answered but not committed'(stage, { proxy }) {
    await until('the venue to take an order', async () => {
      const held = await proxy.holdNext('order');
      return stage.postgres.withCommitsBlocked(async () => {
        const isTaken = await held.forward();
        held.deliver();
        if (!isTaken) return false;
        await sleep(DIGEST_MS);
        await stage.vigils.kill();
        await assertUnanswered(stage, held);
        return true;
      });
    });
  },

  async 'during a cancel'(stage, at) {
    await killOnceTaken(stage, at, 'cancel');
  },

  async 'during a fill'({ postgres, vigils, house }, at) {
    const fillAndKill = async (): Promise<boolean> => {
      const order = (await workingOrders(postgres.db)).findLast(
        ({ status, type, market }) => status === 'open' && rests(type) && market.startsWith(at.name),
      );
      const market = house.open.find(({ id }) => id === order?.market);
      if (!order || !market) return false;
      const fillsBefore = at.control.records().fills.length;
      const yesCents = mirrorPrice(order.outcome, order.price) / CENT;
      house.quote(market, yesCents + (bookSideOf(order) === 'bid' ? -1 : 1));
      if (at.control.records().fills.length === fillsBefore) return false;
      await sleep(DIGEST_MS);
      await vigils.kill();
      return true;
    };
    await until('a resting order to fill', () => postgres.withCommitsBlocked(fillAndKill), 100);
  },

  async 'between two legs'({ postgres, vigils }) {
    const isUnhedged = async (): Promise<boolean> => {
      const working = await postgres.db
        .selectFrom('baskets')
        .select('progress')
        .where('status', '=', 'working')
        .execute();
      return working.some(({ progress }) => new Set(progress.map(({ matched }) => matched > 0)).size > 1);
    };
    const killIfUnhedged = async (): Promise<boolean> => {
      const isFound = await isUnhedged();
      if (isFound) await vigils.kill();
      return isFound;
    };
    await until(
      'a basket with one leg filled',
      async () => (await isUnhedged()) && postgres.withCommitsBlocked(killIfUnhedged),
    );
  },
};

/** Stops an engine with a request in flight. The request arrives, and the engine wakes, under its successor. */
export async function freeze(stage: Stage, at: SimulatedVenue, person: Person): Promise<void> {
  const { postgres, vigils, companyId } = stage;
  const readDesk = (): Promise<{ workerId: string | null; feed: string }> =>
    postgres.db
      .selectFrom('desks')
      .select(['workerId', 'feed'])
      .where('companyId', '=', companyId)
      .executeTakeFirstOrThrow();
  const frozen = vigils.current.child;
  person.awaitsStragglers = true;
  const held = await at.proxy.holdNext('order');
  frozen.kill('SIGSTOP');
  const before = await readDesk();

  await vigils.start();
  await until(
    'a second Vigil to take the desk',
    async () => {
      const { workerId, feed } = await readDesk();
      return workerId !== before.workerId && feed === 'running';
    },
    100,
  );
  await assertUnanswered(stage, held);
  await held.forward();
  frozen.kill('SIGCONT');
  held.deliver();
  await sleep(AWAKE_MS);
  await vigils.kill(frozen);
  person.awaitsStragglers = false;
}
