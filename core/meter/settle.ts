import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { notify } from '#base/database/notifications.ts';
import { systemActor } from '../actions/actor.ts';
import { makeChange, type Change } from '../actions/change.ts';
import { afterBooking, lockForBooking, recordCost } from '../budgets/book.ts';
import type { Reservation } from '../budgets/budget.ts';
import type { Cost } from '../budgets/cost.ts';
import type { Core } from '../core.ts';
import { leaseEnd, RESERVATION_LEASE_MS } from './reserve.ts';

const SETTLE_PAUSES_MS = [0, 250, 1_000, 4_000, 10_000];

const meter = systemActor('Meter');

export const roomTopicOf = (companyId: string): string => `budget-room:${companyId}`;

export type Charge = Pick<Cost, 'amount' | 'tokens' | 'usage' | 'estimated' | 'description'>;

export function inFull({ amount, tokens }: Reservation, description: string): Charge {
  return { amount, tokens, usage: null, estimated: true, description };
}

/** An estimate was booked while the call's process seemed dead, and now that process knows better. */
async function correct(change: Change, id: string, charge: Charge | undefined): Promise<void> {
  if (charge?.estimated) return;
  const { usage, ...known } = charge ?? {
    amount: 0,
    tokens: 0,
    usage: null,
    estimated: false,
    description: 'Not charged',
  };
  const cost = await change.db
    .updateTable('costs')
    .set({ ...known, usage: usage && JSON.stringify(usage) })
    .where((row) => row.and({ id, estimated: true }))
    .returningAll()
    .executeTakeFirst();
  if (cost) recordCost(change, 'costs.correct', cost);
}

/** Turns a reservation into its cost, once. With no charge it is only released. */
function settle(core: Core, reservation: Reservation, charge: Charge | undefined): Promise<void> {
  const { id, companyId, agentId, sponsorId, runId, provider, model } = reservation;
  return makeChange(core, companyId, meter, async (change) => {
    await lockForBooking(change, runId);
    const held = await change.db
      .deleteFrom('reservations')
      .where('id', '=', id)
      .returning('id')
      .executeTakeFirst();
    if (!held) await correct(change, id, charge);
    else if (charge) {
      const usage = charge.usage && JSON.stringify(charge.usage);
      const cost = await change.db
        .insertInto('costs')
        .values({ ...charge, usage, id, companyId, agentId, sponsorId, runId, provider, model })
        .returningAll()
        .executeTakeFirstOrThrow();
      recordCost(change, 'costs.meter', cost);
    }
    await afterBooking(change);
    await notify(change.db, roomTopicOf(companyId));
  });
}

/** Renews a reservation's lease, and gives the function that settles it. That function never fails, and acts once. */
export function hold(core: Core, reservation: Reservation): (charge: Charge | undefined) => Promise<void> {
  const renewal = core.db
    .updateTable('reservations')
    .set({ leaseUntil: leaseEnd })
    .where('id', '=', reservation.id);
  const timer = setInterval(
    () => void renewal.execute().catch(() => undefined),
    RESERVATION_LEASE_MS / 4,
  ).unref();

  const persist = async (charge: Charge | undefined): Promise<void> => {
    for (const pauseMs of SETTLE_PAUSES_MS) {
      if (pauseMs > 0) await sleep(pauseMs, undefined, { signal: core.closing }).catch(() => undefined);
      try {
        return await settle(core, reservation, charge);
      } catch (error) {
        // Failing for good leaves an orphan, which is booked in full.
        if (core.closing.aborted) return;
        core.log.warn({ err: error, reservationId: reservation.id }, 'a model call could not be booked');
      }
    }
  };
  let settling: Promise<void> | undefined;
  return (charge) => (settling ??= persist(charge).finally(() => clearInterval(timer)));
}

/** The process that made these calls died, so nobody will learn what they cost. */
export async function bookOrphans(core: Core): Promise<void> {
  const orphans = await core.db
    .selectFrom('reservations')
    .selectAll()
    .where('leaseUntil', '<', sql<Date>`now()`)
    .execute();
  for (const orphan of orphans) await settle(core, orphan, inFull(orphan, 'Vigil stopped during the call'));
}
