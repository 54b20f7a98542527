import { z } from 'zod';
import { Refusal } from '#base/errors.ts';

import { defineCommand, defineQuery } from '../actions/action.ts';
import { runIdOf } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import { clientId, id, longText, requiredText } from '../actions/fields.ts';
import { checkReference } from '../actions/lookup.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { can } from '../actions/permissions.ts';
import { invalidField } from '../actions/validate.ts';
import { wake } from '../wakes/wake.ts';
import { lineageOf, lineageSchema, parentsOf } from './lineage.ts';
import { insertTicket, isClosed, readTicket, ticketSchema, ticketStatus, type Ticket } from './ticket.ts';

const NESTING_MAX = 10;

const fields = { title: requiredText(500), body: longText, assigneeId: id.nullable(), goalId: id.nullable() };

async function checkReferences(change: Change, ticket: Partial<Ticket>): Promise<void> {
  await checkReference(change, 'assigneeId', 'agents', ticket.assigneeId);
  await checkReference(change, 'goalId', 'goals', ticket.goalId);
  await checkReference(change, 'parentId', 'tickets', ticket.parentId);
}

export async function wakeAssignee(change: Change, ticket: Ticket, reason: string): Promise<void> {
  if (ticket.assigneeId === null || isClosed(ticket.status)) return;
  await wake(change, { id: ticket.assigneeId }, [{ reason, cause: `ticket:${ticket.id}` }]);
}

function save(
  { db }: Change,
  ticketId: string,
  changes: Partial<Omit<Ticket, 'createdBy'>>,
): Promise<Ticket> {
  return db
    .updateTable('tickets')
    .set({ ...changes, updatedAt: new Date() })
    .where('id', '=', ticketId)
    .returningAll()
    .executeTakeFirstOrThrow();
}

const listTickets = defineQuery({
  name: 'tickets.list',
  summary: 'List tickets',
  route: 'GET /tickets',
  access: can.read,
  input: z.strictObject({
    ...paging,
    status: ticketStatus.optional(),
    assigneeId: id.optional(),
    parentId: id.optional(),
  }),
  output: pageOf(ticketSchema),
  handler: ({ db, companyId }, { limit, cursor, ...filter }) =>
    readPage(
      db
        .selectFrom('tickets')
        .selectAll()
        .where((row) => row.and({ companyId, ...filter })),
      { limit, cursor },
    ),
});

export const createTicket = defineCommand({
  name: 'tickets.create',
  summary: 'Open a ticket or a sub-ticket, and wake its assignee',
  route: 'POST /tickets',
  creates: true,
  access: can.writeTickets,
  subject: 'ticket',
  input: z.strictObject({
    title: fields.title,
    body: fields.body.default(''),
    assigneeId: fields.assigneeId.default(null),
    goalId: fields.goalId.default(null),
    parentId: id.nullable().default(null),
    clientId: clientId.optional(),
  }),
  output: ticketSchema,
  async handler(change, { clientId: _clientId, ...input }) {
    await checkReferences(change, input);
    if ((await parentsOf(change, input)).length >= NESTING_MAX) {
      throw invalidField('parentId', `tickets nest at most ${NESTING_MAX} deep`);
    }
    const ticket = await insertTicket(change, input);
    await wakeAssignee(change, ticket, 'assigned');
    return ticket;
  },
});

export const ticketActions = [
  listTickets,
  defineQuery({
    name: 'tickets.get',
    summary: 'Read one ticket, with its line up to the mission',
    route: 'GET /tickets/:id',
    access: can.read,
    input: z.strictObject({ id }),
    output: ticketSchema.extend({ lineage: lineageSchema }),
    async handler(context, input) {
      const ticket = await readTicket(context, input.id);
      return { ...ticket, lineage: await lineageOf(context, ticket) };
    },
  }),
  createTicket,
  defineCommand({
    name: 'tickets.update',
    summary: 'Edit, reassign, block, close or reopen a ticket',
    route: 'PATCH /tickets/:id',
    access: can.writeTickets,
    subject: 'ticket',
    input: z
      .strictObject({ ...fields, status: ticketStatus })
      .partial()
      .extend({ id }),
    output: ticketSchema,
    async handler(change, changes) {
      const { actor } = change;
      const before = await readTicket(change, changes.id, { lock: true });
      const isItsOwn =
        before.assigneeId === actor.id || (before.createdBy.id === actor.id && before.checkoutRunId === null);
      if (actor.kind === 'agent' && !isItsOwn) {
        throw new Refusal(
          'forbidden',
          'An agent may change only its own tickets, and those it opened that nobody is working on.',
        );
      }
      await checkReferences(change, changes);

      const { assigneeId = before.assigneeId, status = before.status } = changes;
      const reassigned = assigneeId !== before.assigneeId;
      const checkoutRunId = reassigned || status !== 'in_progress' ? null : before.checkoutRunId;
      const ticket = await save(change, before.id, { ...changes, checkoutRunId });

      const reopened = status !== before.status && (status === 'todo' || status === 'in_progress');
      if (reassigned) await wakeAssignee(change, ticket, 'assigned');
      else if (reopened) await wakeAssignee(change, ticket, 'reopened');
      if (ticket.parentId !== null && isClosed(status) && !isClosed(before.status)) {
        await wakeAssignee(change, await readTicket(change, ticket.parentId), 'sub-ticket-closed');
      }
      return ticket;
    },
  }),
  defineCommand({
    name: 'tickets.checkOut',
    summary:
      'Take a ticket for this run. Of several agents that try at once, one gets it and the rest get 409',
    route: 'POST /tickets/:id/checkout',
    access: can.checkOutTickets,
    subject: 'ticket',
    input: z.strictObject({ id }),
    output: ticketSchema,
    async handler(change, input) {
      const { actor } = change;
      const ticket = await readTicket(change, input.id, { lock: true });
      if (isClosed(ticket.status)) throw new Refusal('conflict', `The ticket is ${ticket.status}.`);
      if (ticket.assigneeId !== null && ticket.assigneeId !== actor.id) {
        throw new Refusal('conflict', 'Another agent has the ticket.');
      }
      return save(change, ticket.id, {
        status: 'in_progress',
        assigneeId: actor.id,
        checkoutRunId: runIdOf(actor),
      });
    },
  }),
];
