import { sql, type Selectable } from 'kysely';
import type { Tables } from '#base/database/database.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import type { Message } from './inbox.ts';

/** The ids of a batch's proposals must fit in one notification, which holds 8,000 bytes. */
export const PROPOSALS_PER_BATCH_MAX = 200;

/** Mail that has waited this long for an engine speaks of prices that are gone. */
const isOld = sql<boolean>`created_at < now() - interval '1 minute'`.as('isOld');

export type QueuedProposal = Selectable<Tables['proposals']> & { readonly isOld: boolean };

export interface Mail {
  /** Oldest first. */
  readonly messages: readonly Message[];
  readonly proposals: readonly QueuedProposal[];
}

const TOO_LATE = {
  code: 'APPROVAL_EXPIRED',
  message: 'It was approved while the desk was down, and is too old to send.',
};

export const TOO_OLD = { code: 'PROPOSAL_EXPIRED', message: 'It waited over a minute for an engine.' };

export const AUTHOR_STOPPED = { code: 'WITHDRAWN', message: 'The agent that wanted it was paused or fired.' };

/** What a message comes to when it is old. */
function lapsed(message: Message): Message {
  if (message.kind === 'approved')
    return { kind: 'dropped', proposalId: message.proposalId, denial: TOO_LATE };
  if (message.kind !== 'basket-approved' && message.kind !== 'basket-proposed') return message;
  const denial = message.kind === 'basket-approved' ? TOO_LATE : TOO_OLD;
  return { kind: 'basket-dropped', basketId: message.basketId, denial };
}

/** Empties the inbox. If the batch does not commit, its mail is still there for the next engine. */
export async function collectMail({ db, companyId }: InCompany): Promise<Mail> {
  const inbox = await db
    .deleteFrom('deskInbox')
    .where('companyId', '=', companyId)
    .returning(['id', 'message', isOld])
    .execute();
  const messages = inbox
    .toSorted((a, b) => (a.id < b.id ? -1 : 1))
    .map(({ message, isOld: late }): Message => (late ? lapsed(message) : message));

  const proposals = await db
    .selectFrom('proposals')
    .selectAll()
    .select(isOld)
    .where('companyId', '=', companyId)
    .where('status', '=', sql.lit('queued'))
    .orderBy('id')
    .limit(PROPOSALS_PER_BATCH_MAX)
    .execute();
  return { messages, proposals };
}
