import { z } from 'zod';
import { defineCommand, defineQuery } from '../actions/action.ts';
import type { Change } from '../actions/change.ts';
import { id } from '../actions/fields.ts';
import { can } from '../actions/permissions.ts';
import type { ApprovalKind } from '../approvals/approval.ts';
import { voidApprovals } from '../approvals/requests.ts';
import { lockCompany } from '../companies/company.ts';
import { CONSENT_KIND } from './unconfined.ts';

const consent = z.strictObject({
  allowUnconfined: z
    .boolean()
    .describe(
      "Where programs cannot be confined, they may run though they could read this company's model keys.",
    ),
});

async function giveConsent(change: Change): Promise<void> {
  await change.db
    .insertInto('unconfinedConsents')
    .values({ companyId: change.companyId })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  change.touch('machine');
}

export const consentApproval: ApprovalKind = {
  name: CONSENT_KIND,
  levels: ['owner'],
  onApproved: giveConsent,
};

export const unconfinedActions = [
  defineQuery({
    name: 'localCode.get',
    summary: 'Whether the company allows unconfined programs',
    route: 'GET /local-code',
    access: can.read,
    input: z.strictObject({}),
    output: consent,
    async handler({ db, companyId }) {
      const given = await db
        .selectFrom('unconfinedConsents')
        .selectAll()
        .where('companyId', '=', companyId)
        .execute();
      return { allowUnconfined: given.length > 0 };
    },
  }),
  defineCommand({
    name: 'localCode.set',
    summary: 'Allow or forbid unconfined programs while the company has a model key',
    route: 'PUT /local-code',
    access: can.manage,
    subject: 'company',
    input: consent,
    output: consent.extend({ id }),
    async handler(change, input) {
      const { db, companyId } = change;
      await lockCompany(change);
      if (input.allowUnconfined) {
        await giveConsent(change);
        await voidApprovals(change, CONSENT_KIND, [companyId], 'An owner has allowed it in Settings.');
      } else await db.deleteFrom('unconfinedConsents').where('companyId', '=', companyId).execute();
      change.touch('machine');
      return { ...input, id: companyId };
    },
  }),
];
