import { z } from 'zod';
import { newId } from '#base/ids.ts';
import { actorRefSchema, refOf } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import { id, time } from '../actions/fields.ts';

export const commentSchema = z
  .object({ id, ticketId: id, body: z.string(), author: actorRefSchema, createdAt: time })
  .meta({ id: 'Comment' });

export function insertComment(
  { db, companyId, actor }: Change,
  ticketId: string,
  body: string,
): Promise<z.output<typeof commentSchema>> {
  return db
    .insertInto('comments')
    .values({ id: newId(), companyId, ticketId, body, author: JSON.stringify(refOf(actor)) })
    .returningAll()
    .executeTakeFirstOrThrow();
}
