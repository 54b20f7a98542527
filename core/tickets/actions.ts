import assert from 'node:assert/strict';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { isInPerson } from '../actions/actor.ts';
import { clientId, id, longText, requiredText } from '../actions/fields.ts';
import { checkReference } from '../actions/lookup.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { can } from '../actions/permissions.ts';
import { invalidField } from '../actions/validate.ts';
import { lockCompany } from '../companies/company.ts';
import { wake } from '../wakes/wake.ts';
import { checkMaySetVerifier, protectChecks } from './checks.ts';
import {
  checkAssignee,
  checkCandidate,
  checkParent,
  checkStart,
  checkUpdate,
  isByAgent,
} from './delegation.ts';
import { lineageOf, lineageSchema, parentsOf } from './lineage.ts';
import { moveTicket } from './move.ts';
import { noteResult } from './results.ts';
import { insertTicket, isBeingChecked, isClosed, isQueued, readTicket } from './ticket.ts';
import { ticketSchema, ticketStatus, verifierSchema } from './ticket.ts';
import { verificationSchema } from './verification.ts';

const NESTING_MAX = 10;

const fields = {
  title: requiredText(500),
  body: longText,
  assigneeId: id.nullable(),
  goalId: id.nullable(),
  needsReview: ticketSchema.shape.needsReview,
  verifier: verifierSchema.nullable().describe('Only the operator may set it.'),
};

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
    needsReview: fields.needsReview.default(false),
    verifier: fields.verifier.default(null),
    clientId: clientId.optional(),
  }),
  output: ticketSchema,
  async handler(change, { clientId: _clientId, ...input }) {
    const { assigneeId, parentId } = input;
    if (input.verifier) await checkMaySetVerifier(change);
    if (assigneeId !== null || parentId !== null) await lockCompany(change);
    await checkReference(change, 'goalId', 'goals', input.goalId);
    await checkReference(change, 'parentId', 'tickets', parentId);
    const parents = await parentsOf(change, input);
    if (parents.length >= NESTING_MAX)
      throw invalidField('parentId', `tickets nest at most ${NESTING_MAX} deep`);
    if (isByAgent(change)) {
      for (const touched of [input, parents[0]]) checkCandidate(change.actor, touched);
      if (parents[0]) await checkParent(change, parents[0]);
    }
    await checkAssignee(change, assigneeId);

    const ticket = await insertTicket(change, input);
    if (assigneeId !== null && assigneeId !== change.actor.id) {
      await wake(change, { id: assigneeId }, [{ reason: 'assigned', cause: `ticket:${ticket.id}` }]);
      await noteResult(change);
    }
    return ticket;
  },
});

const updateTicket = defineCommand({
  name: 'tickets.update',
  summary: 'Edit, reassign, block, close or reopen a ticket. Done waits for any verifier and review',
  route: 'PATCH /tickets/:id',
  access: can.writeTickets,
  subject: 'ticket',
  input: z
    .strictObject({ ...fields, status: ticketStatus.exclude(['verifying', 'in_review']) })
    .partial()
    .extend({ id }),
  output: ticketSchema,
  async handler(change, { id: ticketId, ...changes }) {
    const { actor } = change;
    await lockCompany(change);
    const before = await readTicket(change, ticketId);
    const after = { ...before, ...changes };
    const isReassigned = after.assigneeId !== before.assigneeId;
    await checkReference(change, 'goalId', 'goals', changes.goalId);
    if (isByAgent(change)) await checkUpdate(change, before, changes);
    await protectChecks(change, before, after);
    // To reopen a ticket gives its assignee work, just as to assign it does.
    const isReopened = isQueued(after.status) && !isQueued(before.status);
    if (isReassigned || isReopened) await checkAssignee(change, after.assigneeId);

    return moveTicket(change, before, {
      ...changes,
      ...((isReassigned || isReopened) && actor.id !== after.assigneeId && { attempts: 0 }),
      ...(changes.status === 'done' && isInPerson(actor) && { reviewed: true }),
    });
  },
});

const checkOutTicket = defineCommand({
  name: 'tickets.checkOut',
  summary: 'Start work on a ticket. An agent has one in flight at a time, and a manager has none',
  route: 'POST /tickets/:id/checkout',
  access: can.checkOutTickets,
  subject: 'ticket',
  input: z.strictObject({ id }),
  output: ticketSchema,
  async handler(change, input) {
    assert(isByAgent(change), 'no access level has this permission');
    const { actor } = change;
    await lockCompany(change);
    const ticket = await readTicket(change, input.id);
    checkCandidate(actor, ticket);
    if (isClosed(ticket.status) || isBeingChecked(ticket.status)) {
      throw new Refusal('conflict', `The ticket is ${ticket.status}.`);
    }
    if (ticket.assigneeId !== null && ticket.assigneeId !== actor.id) {
      throw new Refusal('conflict', 'Another agent has the ticket.');
    }
    await checkStart(change, ticket);
    return moveTicket(change, ticket, {
      status: 'in_progress',
      assigneeId: actor.id,
      checkoutRunId: actor.runId,
    });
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
  updateTicket,
  checkOutTicket,
  defineQuery({
    name: 'tickets.listVerifications',
    summary: "Read what a ticket's verifier printed",
    route: 'GET /tickets/:id/verifications',
    access: can.read,
    input: z.strictObject({ id, ...paging }),
    output: pageOf(verificationSchema),
    async handler(context, input) {
      const ticket = await readTicket(context, input.id);
      return readPage(
        context.db.selectFrom('verifications').selectAll().where('ticketId', '=', ticket.id),
        input,
      );
    },
  }),
];
