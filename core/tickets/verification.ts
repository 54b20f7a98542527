import { sql } from 'kysely';
import { z } from 'zod';
import { notify } from '#base/database/notifications.ts';
import { newId } from '#base/ids.ts';
import type { Change } from '../actions/change.ts';
import { id, time } from '../actions/fields.ts';
import { verifierSchema, type StoredTicket } from './ticket.ts';

export const VERIFICATIONS_TOPIC = 'verifications';

export const verificationSchema = z
  .object({
    id,
    verifier: verifierSchema,
    status: z.enum(['waiting', 'running', 'passed', 'failed', 'voided']),
    summary: z.string().describe('How the command ended.'),
    output: z.string().describe('The end of what it printed.'),
    createdAt: time,
    finishedAt: time.nullable(),
  })
  .meta({ id: 'Verification' });

export type Verification = z.output<typeof verificationSchema>;

export async function askForVerification(change: Change, ticket: StoredTicket, depth: number): Promise<void> {
  const { db, companyId } = change;
  await db
    .insertInto('verifications')
    .values({ id: newId(), companyId, ticketId: ticket.id, verifier: JSON.stringify(ticket.verifier), depth })
    .execute();
  await notify(db, VERIFICATIONS_TOPIC);
}

export async function withdrawVerification({ db }: Change, ticketId: string): Promise<void> {
  await db
    .updateTable('verifications')
    .set({ status: 'voided', summary: 'The ticket was changed.', finishedAt: sql`now()` })
    .where('ticketId', '=', ticketId)
    .where('finishedAt', 'is', null)
    .execute();
  await notify(db, VERIFICATIONS_TOPIC);
}
