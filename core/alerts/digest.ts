import { sql } from 'kysely';
import { describeCash, type Cash } from '#base/money/index.ts';
import type { InCompany } from '../actions/lookup.ts';
import type { Core } from '../core.ts';
import { firstIdAt } from '#base/ids.ts';
import { raiseAlert } from './alert.ts';

const DAY_MS = 86_400_000;

/** The latest time at which the channel's hour struck. */
const lastDue = sql<Date>`date_bin('1 day', now(), timestamptz '2000-01-01 00:00Z' + digest_hour * interval '1 hour')`;
const isDue = sql<boolean>`'digest' = any(topics) and digested_at < ${lastDue}`;

async function companyLines({ db, companyId }: InCompany): Promise<string[]> {
  const since = new Date(Date.now() - DAY_MS);
  const { rows } = await sql<{
    waiting: number;
    done: number;
    failed: number;
    paused: number;
    spent: Cash;
  }>`select
    (select count(*) from approvals where company_id = ${companyId} and status = 'pending') as waiting,
    (select count(*) from tickets where company_id = ${companyId} and status = 'done' and updated_at > ${since}) as done,
    (select count(*) from runs where company_id = ${companyId} and id > ${firstIdAt(since)} and status in ('failed', 'timed_out')) as failed,
    (select count(*) from agents where company_id = ${companyId} and status = 'paused') as paused,
    (select coalesce(sum(amount), 0)::bigint from costs where company_id = ${companyId} and created_at > ${since}) as spent`.execute(
    db,
  );
  const { waiting, done, failed, paused, spent } = rows[0]!;
  return [
    `Requests waiting: ${waiting}. Agents paused: ${paused}.`,
    `In 24 hours agents spent ${describeCash(spent)}. Tickets done: ${done}. Runs failed: ${failed}.`,
  ];
}

/** A digest that fell due while Vigil was stopped is sent once, at the next start. */
export async function sendDigests({ db, registry }: Core): Promise<void> {
  for (const { id, companyId } of await db
    .selectFrom('alertChannels')
    .select(['id', 'companyId'])
    .where(isDue)
    .execute()) {
    const lines: string[] = [];
    for (const { digest } of [...registry.alertSources.values(), { digest: companyLines }])
      lines.push(...((await digest?.({ db, companyId })) ?? []));
    await db.transaction().execute(async (transaction) => {
      const claimed = await transaction
        .updateTable('alertChannels')
        .set({ digestedAt: sql`now()` })
        .where('id', '=', id)
        .where(isDue)
        .returning('id')
        .executeTakeFirst();
      const digest = { topic: 'digest', title: 'Daily digest', detail: lines.join('\n'), page: '' } as const;
      if (claimed) await raiseAlert({ db: transaction, companyId }, digest, id);
    });
  }
}
