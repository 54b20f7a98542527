import { sql } from 'kysely';
import { Refusal } from '#base/errors.ts';
import type { AgentActor } from '../actions/actor.ts';
import type { InCompany } from '../actions/lookup.ts';

export const MESSAGES_PER_RUN_MAX = 10;
export const MESSAGES_PER_DAY_MAX = 100;
/** Below the limit on chains of wakes, so that a sender is told, and no message lies unread. */
export const MESSAGE_CHAIN_MAX = 6;

/** The caller holds the company's lock, so messages sent at once are counted in turn. */
export async function checkCaps({ db }: InCompany, sender: AgentActor, toId: string | null): Promise<void> {
  if (toId !== null && sender.depth >= MESSAGE_CHAIN_MAX) {
    throw new Refusal(
      'too_many',
      `This run ends a chain of ${MESSAGE_CHAIN_MAX} in which agents woke each other, so it may write only to the board.`,
    );
  }
  const sent = await db
    .selectFrom('messages')
    .select((row) => [
      sql<number>`count(*)::int`.as('today'),
      sql<number>`(count(*) filter (where ${row('runId', '=', sender.runId)}))::int`.as('inRun'),
    ])
    .where('fromId', '=', sender.id)
    .where('createdAt', '>', sql<Date>`now() - interval '24 hours'`)
    .executeTakeFirstOrThrow();
  if (sent.inRun >= MESSAGES_PER_RUN_MAX) {
    throw new Refusal('too_many', `An agent may send ${MESSAGES_PER_RUN_MAX} messages in one run.`);
  }
  if (sent.today >= MESSAGES_PER_DAY_MAX) {
    throw new Refusal('too_many', `An agent may send ${MESSAGES_PER_DAY_MAX} messages in 24 hours.`);
  }
}
