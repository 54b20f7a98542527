import { z } from 'zod';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { clientId, id, requiredText } from '../actions/fields.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { can } from '../actions/permissions.ts';
import { lockCompany } from '../companies/company.ts';
import { commentSchema, insertComment } from './comment.ts';
import { checkCandidate } from './delegation.ts';
import { callAssignee } from './queue.ts';
import { noteResult } from './results.ts';
import { readTicket } from './ticket.ts';

export const commentActions = [
  defineQuery({
    name: 'tickets.listComments',
    summary: "Read a ticket's comments",
    route: 'GET /tickets/:id/comments',
    access: can.read,
    input: z.strictObject({ id, ...paging }),
    output: pageOf(commentSchema),
    async handler(context, input) {
      const ticket = await readTicket(context, input.id);
      return readPage(context.db.selectFrom('comments').selectAll().where('ticketId', '=', ticket.id), input);
    },
  }),
  defineCommand({
    name: 'tickets.comment',
    summary: 'Comment on a ticket, and wake its assignee',
    route: 'POST /tickets/:id/comments',
    creates: true,
    access: can.writeTickets,
    subject: (comment) => `ticket:${comment.ticketId}`,
    input: z.strictObject({ id, body: requiredText(100_000), clientId: clientId.optional() }),
    output: commentSchema,
    async handler(change, input) {
      await lockCompany(change);
      const ticket = await readTicket(change, input.id);
      if (change.actor.kind === 'agent') {
        checkCandidate(change.actor, ticket);
        const last = await change.db
          .selectFrom('comments')
          .select('author')
          .where('ticketId', '=', ticket.id)
          .orderBy('id', 'desc')
          .limit(1)
          .executeTakeFirst();
        // To answer a person is a result, and to talk to itself or another agent is not.
        if (last?.author.kind === 'person') await noteResult(change);
      }
      await callAssignee(change, ticket, 'comment');
      return insertComment(change, ticket.id, input.body);
    },
  }),
];
