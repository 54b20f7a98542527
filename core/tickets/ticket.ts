import { sql, type Selectable } from 'kysely';
import { z } from 'zod';
import type { Tables } from '#base/database/database.ts';
import { newId } from '#base/ids.ts';
import { actorRefSchema, refOf, type Actor } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import { id, requiredText, text, time } from '../actions/fields.ts';
import { notFound, type InCompany } from '../actions/lookup.ts';

export const ticketStatus = z.enum([
  'todo',
  'in_progress',
  'blocked',
  'verifying',
  'in_review',
  'done',
  'cancelled',
]);
export type TicketStatus = z.output<typeof ticketStatus>;

export const verifierSchema = z.strictObject({
  command: requiredText(1_000),
  args: z.array(text(10_000)).max(100).default([]),
  timeoutSeconds: z.int().min(1).max(3_600).default(300),
});

export type Verifier = z.output<typeof verifierSchema>;

export const ticketSchema = z
  .object({
    id,
    title: z.string(),
    body: z.string(),
    status: ticketStatus,
    assigneeId: id.nullable(),
    parentId: id.nullable(),
    goalId: id.nullable(),
    checkoutRunId: id.nullable().describe('The run that is working on it now.'),
    needsReview: z.boolean().describe('A person must accept the work before it is done.'),
    verifier: verifierSchema.nullable().describe('A command that must exit with 0 before it is done.'),
    createdBy: actorRefSchema,
    createdAt: time,
    updatedAt: time,
  })
  .meta({ id: 'Ticket' });

export type Ticket = z.output<typeof ticketSchema>;

export type StoredTicket = Selectable<Tables['tickets']>;

export const isQueued = (status: TicketStatus): boolean => status === 'todo' || status === 'in_progress';
export const isBeingChecked = (status: TicketStatus): boolean =>
  status === 'verifying' || status === 'in_review';
export const isClosed = (status: TicketStatus): boolean => status === 'done' || status === 'cancelled';

/** The depth of a wake that the actor causes. */
export const nextDepth = (actor: Actor): number => (actor.kind === 'agent' ? actor.depth + 1 : 0);

/** Changes to tickets take turns under the company's lock, since each rule reads other tickets and the org chart. */
export function readTicket({ db, companyId }: InCompany, ticketId: string): Promise<StoredTicket> {
  return db
    .selectFrom('tickets')
    .selectAll()
    .where((row) => row.and({ companyId, id: ticketId }))
    .executeTakeFirstOrThrow(notFound('ticket'));
}

export const storedVerifier = (verifier: Verifier | null): string | null =>
  verifier && JSON.stringify(verifier);

type NewTicket = Pick<Ticket, 'title' | 'body'> &
  Partial<Pick<Ticket, 'assigneeId' | 'parentId' | 'goalId' | 'needsReview' | 'verifier' | 'status'>>;

export function insertTicket({ db, companyId, actor }: Change, ticket: NewTicket): Promise<StoredTicket> {
  const { assigneeId = null, verifier = null } = ticket;
  const isForAnother = assigneeId !== null && assigneeId !== actor.id;
  return db
    .insertInto('tickets')
    .values({
      ...ticket,
      id: newId(),
      companyId,
      verifier: storedVerifier(verifier),
      dueSince: isForAnother ? sql`now()` : null,
      dueDepth: nextDepth(actor),
      createdBy: JSON.stringify(refOf(actor)),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** For a ticket that follows from another change, and so is not audited by an action of its own. Gives its id. */
export async function raiseTicket(change: Change, ticket: NewTicket, cause?: string): Promise<string> {
  const { id: ticketId } = await insertTicket(change, ticket);
  change.record('tickets.create', { subject: `ticket:${ticketId}`, cause, data: ticket });
  return ticketId;
}
