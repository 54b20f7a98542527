import { sql } from 'kysely';
import { inline, shorten } from '../briefing/quote.ts';
import type { BriefingSection } from '../briefing/section.ts';
import type { Approval } from './approval.ts';

const SHOWN_MAX = 30;
/** An answer is repeated for a while, since the run that first reads it may be busy with a ticket. */
const REMINDER_MS = 3 * 24 * 60 * 60_000;

function outcomeOf({ status, decidedBy, reason }: Pick<Approval, 'status' | 'decidedBy' | 'reason'>): string {
  const who = inline(decidedBy?.name ?? '');
  const why = inline(reason ?? '');
  return {
    pending: 'Waiting. You will be woken if it is approved.',
    approved: `Approved by ${who}, and carried out.`,
    rejected: `Rejected by ${who}: ${why}`,
    expired: 'Expired: nobody decided in time.',
    voided: `Withdrawn. ${why}`,
  }[status];
}

export const requestsSection: BriefingSection = {
  name: 'requests',
  title: 'Your requests to the board',
  onlyIf: sql`exists (select from approvals where asker_id = me.id)`,
  async read({ db, actor, since }) {
    const from = new Date(Math.min(since?.getTime() ?? 0, Date.now() - REMINDER_MS));
    const requests = await db
      .selectFrom('approvals')
      .select(['id', 'summary', 'status', 'decidedBy', 'reason', 'decidedAt'])
      .where('askerId', '=', actor.id)
      .where((row) => row('status', '=', 'pending').or('decidedAt', '>=', from))
      .orderBy('decidedAt', (order) => order.desc().nullsLast())
      .limit(SHOWN_MAX)
      .execute();
    return requests.map((request) => {
      const isNew = request.decidedAt !== null && (since === undefined || request.decidedAt >= since);
      const summary = shorten(inline(request.summary), 300);
      return {
        text: `- ${isNew ? 'New: ' : ''}"${summary}" (approval:${request.id}). ${outcomeOf(request)}`,
      };
    });
  },
};
