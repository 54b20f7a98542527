import { z } from 'zod';
import { CENT, formatCash, formatSize, mulDiv, roundToStep } from '#base/money/index.ts';
import { cash, sizeInput } from '#core/actions/fields.ts';
import { invalidField, validate } from '#core/actions/validate.ts';
import type { ApprovalKind } from '#core/approvals/approval.ts';
import { tellEngine } from '../engine/inbox.ts';
import { checkApprovedSize, denialOf, orderApproval } from '../proposals/order-approval.ts';
import { basketTermsSchema } from './basket.ts';
import { describeBasket } from './legs.ts';

const askedSchema = basketTermsSchema.extend({ worstLoss: cash });

export const basketApproval: ApprovalKind = {
  name: 'basket',
  levels: orderApproval.levels,
  async amend({ db, companyId }, approval, given) {
    if ('price' in given) throw invalidField('terms.price', "a basket's prices are approved as they are");
    const asked = askedSchema.parse(approval.terms);
    const { size = asked.size } = validate(z.strictObject({ size: sizeInput.optional() }), given, ['terms']);
    const marketIds = asked.legs.map(({ market }) => market);
    const markets = await db
      .selectFrom('markets')
      .select(['id', 'terms'])
      .where('companyId', '=', companyId)
      .where('id', 'in', marketIds)
      .execute();
    for (const { terms } of markets) checkApprovedSize(size, asked.size, terms);

    const inProportion = (amount: number): string =>
      formatCash(Math.min(amount, roundToStep(mulDiv(amount, size, asked.size, 'up'), CENT, 'up')));
    return {
      summary: describeBasket(size, asked.legs, markets.find(({ id }) => id === marketIds[0])!.terms.title),
      terms: {
        ...approval.terms,
        size: formatSize(size),
        unwindLossMax: inProportion(asked.unwindLossMax),
        worstLoss: inProportion(asked.worstLoss),
      },
    };
  },
  // Approving sends nothing by itself: the gate judges the basket again, on the books and pairs as they then stand.
  onApproved(change, { subjectId, terms }) {
    const { size, unwindLossMax } = basketTermsSchema.parse(terms);
    return tellEngine(change, { kind: 'basket-approved', basketId: subjectId, size, unwindLossMax });
  },
  onRefused: (change, approval) =>
    tellEngine(change, { kind: 'basket-dropped', basketId: approval.subjectId, denial: denialOf(approval) }),
};
