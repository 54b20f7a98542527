import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineQuery } from '#core/actions/action.ts';
import { id, requiredText } from '#core/actions/fields.ts';
import { mapPage, pageOf, paging, readPage } from '#core/actions/paging.ts';
import { can } from '#core/actions/permissions.ts';
import { voidApprovals } from '#core/approvals/requests.ts';
import { tellEngine } from '../engine/inbox.ts';
import { marketId } from '../market-data/market-view.ts';
import { requireOwnOrPerson } from '../orders/actions.ts';
import { canOnDesk } from '../permissions.ts';
import { orderApproval } from './order-approval.ts';
import { proposalOf, proposalSchema, proposalStatus, proposalTitle, readProposal } from './proposal.ts';

export const listProposals = defineQuery({
  name: 'proposals.list',
  summary: 'List proposals with their verdicts',
  route: 'GET /proposals',
  access: can.read,
  input: z.strictObject({ ...paging, market: marketId.optional(), status: proposalStatus.optional() }),
  output: pageOf(proposalSchema),
  async handler({ db, companyId }, { market, status, ...page }) {
    const query = db
      .selectFrom('proposals')
      .selectAll()
      .select(proposalTitle)
      .where((row) => row.and({ companyId, market, status }));
    return mapPage(await readPage(query, page), proposalOf);
  },
});

export const getProposal = defineQuery({
  name: 'proposals.get',
  summary: 'Read one proposal with its verdicts',
  route: 'GET /proposals/:id',
  access: can.read,
  input: z.strictObject({ id }),
  output: proposalSchema,
  handler: readProposal,
});

export const withdrawProposal = defineCommand({
  name: 'proposals.withdraw',
  summary: 'Take back a proposal that is waiting for approval',
  route: 'POST /proposals/:id/withdraw',
  access: canOnDesk.trade,
  subject: 'proposal',
  input: z.strictObject({ id, reason: requiredText(2_000) }),
  output: z.object({ id }),
  async handler(change, input) {
    const proposal = await readProposal(change, input);
    requireOwnOrPerson(change.actor, proposal);
    const message = `${change.actor.name} withdrew it: ${input.reason}`;
    if ((await voidApprovals(change, orderApproval.name, [proposal.id], message)) === 0) {
      throw new Refusal('conflict', 'The proposal is not waiting for approval.');
    }
    await tellEngine(change, {
      kind: 'dropped',
      proposalId: proposal.id,
      denial: { code: 'WITHDRAWN', message },
    });
    return proposal;
  },
});
