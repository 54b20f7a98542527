import { z } from 'zod';
import { newId } from '#base/ids.ts';
import { actorRefSchema, type ActorRef } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import { id, time } from '../actions/fields.ts';

/** The reasons for which a message wakes its recipient. */
export const FROM_BOARD = 'board-message';
export const FROM_AGENT = 'message';

export const messageSchema = z
  .object({
    id,
    fromId: id.nullable().describe('The agent that it comes from. Null for the board.'),
    toId: id.nullable().describe('Null for the board.'),
    author: actorRefSchema.describe('Vigil itself, when it answers for an agent that cannot.'),
    body: z.string(),
    runId: id.nullable(),
    createdAt: time,
  })
  .meta({ id: 'Message' });

export type Message = z.output<typeof messageSchema>;

export function insertMessage(
  { db, companyId }: Change,
  author: ActorRef,
  message: Pick<Message, 'fromId' | 'toId' | 'body' | 'runId'>,
): Promise<Message> {
  return db
    .insertInto('messages')
    .values({ ...message, id: newId(), companyId, author: JSON.stringify(author) })
    .returningAll()
    .executeTakeFirstOrThrow();
}
