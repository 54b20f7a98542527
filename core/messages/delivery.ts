import { sql } from 'kysely';
import type { Change } from '../actions/change.ts';
import type { WakeReason } from '../runs/run.ts';
import { wake } from '../wakes/wake.ts';
import { FROM_AGENT, FROM_BOARD, type Message } from './message.ts';

const REDELIVERED_MAX = 20;

export const wakeReasonOf = ({ id, fromId }: Pick<Message, 'id' | 'fromId'>): WakeReason => ({
  reason: fromId === null ? FROM_BOARD : FROM_AGENT,
  cause: `message:${id}`,
});

/** A pause drops an agent's wakes, so on resuming it is woken for what no successful run of its has seen. */
export async function wakeForUnreadMessages(change: Change, agentId: string): Promise<void> {
  const unread = await change.db
    .selectFrom('messages')
    .innerJoin('agents', 'agents.id', 'messages.toId')
    .select(['messages.id', 'fromId'])
    .where('toId', '=', agentId)
    .where(sql`runtime ->> 'kind'`, '<>', 'builtin')
    .where(
      'messages.createdAt',
      '>',
      sql<Date>`coalesce((
        select started_at from runs where agent_id = ${agentId} and status = 'succeeded' and not idle
        order by id desc limit 1
      ), '-infinity')`,
    )
    .orderBy('messages.id', 'desc')
    .limit(REDELIVERED_MAX)
    .execute();
  await wake(change, { id: agentId }, unread.toReversed().map(wakeReasonOf));
}
