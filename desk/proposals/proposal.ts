import type { Selectable } from 'kysely';
import { z } from 'zod';
import type { Tables } from '#base/database/database.ts';
import { gather } from '#base/database/gather.ts';
import { cash, id, time } from '#core/actions/fields.ts';
import { notFound, type InCompany } from '#core/actions/lookup.ts';
import { verdictStatuses } from '#risk/index.ts';
import { authoredFields } from '../authorship.ts';
import { marketTitleOf } from '../market-data/market-title.ts';
import { depthSchema } from '../market-data/market-view.ts';
import { termsSchema } from '../orders/terms.ts';

export const proposalStatus = z.enum(['queued', ...verdictStatuses]);
export type ProposalStatus = z.output<typeof proposalStatus>;

export const reasonSchema = z
  .object({ code: z.string(), message: z.string() })
  .catchall(z.string())
  .meta({ id: 'Reason', description: 'A code, a sentence, and the figures behind it.' });

export type StatedReason = z.output<typeof reasonSchema>;

export const verdictSchema = z
  .object({
    status: z.enum(verdictStatuses),
    at: time,
    denials: z.array(reasonSchema),
    approvalReasons: z.array(reasonSchema),
    worstLoss: cash.describe('The most that the order can lose, fees included.'),
    newRisk: cash,
    reduces: z.boolean(),
    limitUse: z.array(z.object({ name: z.string(), before: cash, after: cash, limit: cash })),
    limitsVersion: z.int(),
    depth: depthSchema,
  })
  .meta({ id: 'Verdict' });

/** In wire form, since the audit trail holds the same text. */
export type StoredVerdict = z.input<typeof verdictSchema>;

export const proposalSchema = termsSchema
  .extend({
    ...authoredFields,
    clientId: z.string(),
    marketTitle: z.string(),
    reason: z.string(),
    forecastId: id.nullable(),
    basketId: id.nullable().describe('The engine proposes each order of a basket.'),
    strategy: z.string().nullable(),
    status: proposalStatus.describe('One that waited for approval ends as `accepted` or `denied`.'),
    denials: z.array(reasonSchema),
    verdicts: z.array(verdictSchema).describe('Oldest first. An approved order is judged a second time.'),
    approvalId: id.optional(),
    orderId: id.optional(),
  })
  .meta({ id: 'Proposal' });

export type Proposal = z.output<typeof proposalSchema>;

export const proposalTitle = marketTitleOf('proposals');

export function proposalOf(row: Selectable<Tables['proposals']> & { marketTitle: string }): Proposal {
  return {
    ...row,
    verdicts: row.verdicts.map((verdict) => verdictSchema.parse(verdict)),
    approvalId: row.approvalId ?? undefined,
    orderId: row.orderId ?? undefined,
  };
}

export async function readProposal(
  { db, companyId }: InCompany,
  proposal: { id: string },
): Promise<Proposal> {
  const rows = await gather(db, `proposals ${companyId}`, proposal.id, (ids) =>
    db
      .selectFrom('proposals')
      .selectAll()
      .select(proposalTitle)
      .where((each) => each('id', '=', each.fn.any(each.val(ids))))
      .execute(),
  );
  const row = rows.find((each) => each.id === proposal.id.toLowerCase() && each.companyId === companyId);
  if (!row) throw notFound('proposal')();
  return proposalOf(row);
}
