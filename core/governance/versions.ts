import { refOf, type ActorRef } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';

export interface Revision {
  readonly reason?: string | undefined;
  /** Who wrote the text, when the change only carries it out. */
  readonly author?: ActorRef;
}

/**
 * Keeps a text as the newest version of an agent's job description or, with the company's id, of the strategy
 * document. A text that has not changed makes no version. The caller holds the company's lock.
 */
export async function recordVersion(
  change: Change,
  subjectId: string,
  text: string,
  { reason = '', author = refOf(change.actor) }: Revision = {},
): Promise<void> {
  const { db, companyId } = change;
  const last = await db
    .selectFrom('documentVersions')
    .select(['version', 'text'])
    .where('subjectId', '=', subjectId)
    .orderBy('version', 'desc')
    .limit(1)
    .executeTakeFirst();
  if (text === (last?.text ?? '')) return;
  const version = (last?.version ?? 0) + 1;
  await db
    .insertInto('documentVersions')
    .values({ companyId, subjectId, version, text, reason, author: JSON.stringify(author) })
    .execute();
}
