import { sql } from 'kysely';
import type { Change } from '../actions/change.ts';
import { requestApproval, voidApprovals } from '../approvals/requests.ts';
import { shorten } from '../briefing/quote.ts';
import type { StoredTicket } from './ticket.ts';

export const REVIEW_KIND = 'ticket-review';
const REVIEW_LIFE_MS = 7 * 24 * 60 * 60_000;
const EXCERPT_LENGTH_MAX = 2_000;

export async function askForReview(change: Change, ticket: StoredTicket): Promise<void> {
  const lastWord = await change.db
    .selectFrom('comments')
    .select(['author', 'body'])
    .where('ticketId', '=', ticket.id)
    .where(sql`author ->> 'kind'`, '=', 'agent')
    .orderBy('id', 'desc')
    .limit(1)
    .executeTakeFirst();
  await requestApproval(change, {
    kind: REVIEW_KIND,
    subjectId: ticket.id,
    summary: `Accept the work on “${ticket.title}”`,
    terms: {
      title: ticket.title,
      body: shorten(ticket.body, EXCERPT_LENGTH_MAX),
      comment: lastWord
        ? { by: lastWord.author.name, body: shorten(lastWord.body, EXCERPT_LENGTH_MAX) }
        : null,
      verified: ticket.verified,
    },
    lifeMs: REVIEW_LIFE_MS,
  });
}

export async function withdrawReview(change: Change, ticketId: string): Promise<void> {
  await voidApprovals(change, REVIEW_KIND, [ticketId], 'The ticket was changed.');
}
