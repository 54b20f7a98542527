import { z } from 'zod';
import { newId } from '#base/ids.ts';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { actorRefSchema, refOf } from '../actions/actor.ts';
import { clientId, id, requiredText, time } from '../actions/fields.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { can } from '../actions/permissions.ts';
import { wakeAssignee } from './actions.ts';
import { readTicket } from './ticket.ts';

const commentSchema = z
  .object({ id, ticketId: id, body: z.string(), author: actorRefSchema, createdAt: time })
  .meta({ id: 'Comment' });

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
      const ticket = await readTicket(change, input.id);
      await wakeAssignee(change, ticket, 'comment');
      const author = JSON.stringify(refOf(change.actor));
      return change.db
        .insertInto('comments')
        .values({ id: newId(), companyId: change.companyId, ticketId: ticket.id, body: input.body, author })
        .returningAll()
        .executeTakeFirstOrThrow();
    },
  }),
];
