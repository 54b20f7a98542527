import { sql, type Generated } from 'kysely';
import type { InCompany } from '../actions/lookup.ts';

type Db = InCompany['db'];

/** An outside program keeps a conversation in its own files. Vigil keeps only the id to resume it by. */
export interface ConversationKey {
  readonly companyId: string;
  readonly agentId: string;
  readonly ticketId: string;
  /** Whatever must be the same for a conversation to go on, such as the runtime and its model. */
  readonly program: string;
}

declare module '#base/database/database.ts' {
  interface Tables {
    conversations: ConversationKey & {
      conversationId: string;
      unfinishedRuns: Generated<number>;
      usedAt: Generated<Date>;
    };
  }
}

/** The conversation may be what they fail on: it can hold something that every later call is refused for. */
const UNFINISHED_RUNS_MAX = 3;
const keptSince = sql<Date>`now() - interval '30 days'`;

/** The id of the conversation to resume, if there is one that is worth it. */
export async function findConversation(db: Db, key: ConversationKey): Promise<string | undefined> {
  const found = await db
    .selectFrom('conversations')
    .select('conversationId')
    .where((row) => row.and(key))
    .where('unfinishedRuns', '<', UNFINISHED_RUNS_MAX)
    .where('usedAt', '>', keptSince)
    .executeTakeFirst();
  return found?.conversationId;
}

/** Call it as soon as the id is known, so that a run that is killed can be resumed. */
export async function saveConversation(db: Db, key: ConversationKey, conversationId: string): Promise<void> {
  await db
    .insertInto('conversations')
    .values({ ...key, conversationId })
    .onConflict((conflict) =>
      conflict.columns(['agentId', 'ticketId']).doUpdateSet({
        program: key.program,
        conversationId,
        usedAt: sql`now()`,
        unfinishedRuns: sql`case when conversations.conversation_id = ${conversationId}
          then conversations.unfinished_runs + 1 else 1 end`,
      }),
    )
    .execute();
}

/** Call it when a run has ended well. */
export async function confirmConversation(db: Db, key: ConversationKey): Promise<void> {
  await db
    .updateTable('conversations')
    .set({ unfinishedRuns: 0 })
    .where((row) => row.and(key))
    .execute();
}

/** The tickets whose conversations are recent enough to keep. */
export async function ticketsInConversation(db: Db, agentId: string): Promise<string[]> {
  const rows = await db
    .selectFrom('conversations')
    .select('ticketId')
    .where('agentId', '=', agentId)
    .where('usedAt', '>', keptSince)
    .execute();
  return rows.map(({ ticketId }) => ticketId);
}
