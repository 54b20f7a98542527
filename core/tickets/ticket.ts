import { z } from 'zod';
import { newId } from '#base/ids.ts';
import { actorRefSchema, refOf } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import { id, time } from '../actions/fields.ts';
import { notFound, type InCompany } from '../actions/lookup.ts';

export const ticketStatus = z.enum(['todo', 'in_progress', 'blocked', 'done', 'cancelled']);
export type TicketStatus = z.output<typeof ticketStatus>;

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
    createdBy: actorRefSchema,
    createdAt: time,
    updatedAt: time,
  })
  .meta({ id: 'Ticket' });

export type Ticket = z.output<typeof ticketSchema>;

export const isClosed = (status: TicketStatus): boolean => status === 'done' || status === 'cancelled';

export function readTicket(
  { db, companyId }: InCompany,
  ticketId: string,
  { lock = false } = {},
): Promise<Ticket> {
  return db
    .selectFrom('tickets')
    .selectAll()
    .where((row) => row.and({ companyId, id: ticketId }))
    .$if(lock, (query) => query.forNoKeyUpdate())
    .executeTakeFirstOrThrow(notFound('ticket'));
}

type NewTicket = Pick<Ticket, 'title' | 'body'> & Partial<Pick<Ticket, 'assigneeId' | 'parentId' | 'goalId'>>;

export function insertTicket({ db, companyId, actor }: Change, ticket: NewTicket): Promise<Ticket> {
  return db
    .insertInto('tickets')
    .values({ ...ticket, id: newId(), companyId, createdBy: JSON.stringify(refOf(actor)) })
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** For a ticket that follows from another change, and so is not audited by an action of its own. Gives its id. */
export async function raiseTicket(change: Change, ticket: NewTicket, cause?: string): Promise<string> {
  const { id: ticketId } = await insertTicket(change, ticket);
  change.record('tickets.create', { subject: `ticket:${ticketId}`, cause, data: ticket });
  return ticketId;
}
