import { z } from 'zod';
import {
  describeCash,
  formatCash,
  formatPrice,
  formatSize,
  parseDecimal,
  type Size,
  type Cash,
} from '#base/money/index.ts';
import { priceInput, sizeInput } from '#core/actions/fields.ts';
import { invalidField, validate } from '#core/actions/validate.ts';
import type { Approval, ApprovalKind } from '#core/approvals/approval.ts';
import { feeFor, grossOf } from '#markets/fees.ts';
import type { Market } from '#markets/market.ts';
import { mirrorPrice } from '#markets/order.ts';
import { isOnGrid } from '#markets/price-grid.ts';
import { tellEngine } from '../engine/inbox.ts';
import { describeTerms, termsSchema } from '../orders/terms.ts';
import type { StatedReason } from './proposal.ts';

export const ORDER_APPROVAL_LIFE_MS = 10 * 60_000;

const changesSchema = z.strictObject({ size: sizeInput.optional(), price: priceInput.optional() });

export const describeStakes = (worstLoss: Cash): string =>
  `It can lose ${describeCash(worstLoss)}. It expires in ${ORDER_APPROVAL_LIFE_MS / 60_000} minutes.`;

export function checkApprovedSize(size: Size, sizeAsked: Size, market: Market): void {
  if (size > sizeAsked)
    throw invalidField('terms.size', `may be at most the ${formatSize(sizeAsked)} that was asked for`);
  if (size < market.minSize || size % market.sizeStep !== 0) {
    throw invalidField(
      'terms.size',
      `must be at least ${formatSize(market.minSize)}, in steps of ${formatSize(market.sizeStep)}`,
    );
  }
}

/** For a request that was rejected or has expired. */
export function denialOf({ status, decidedBy, reason }: Approval): StatedReason {
  if (status === 'voided') return { code: 'WITHDRAWN', message: reason ?? 'It was taken back.' };
  return decidedBy
    ? { code: 'APPROVAL_REJECTED', message: `${decidedBy.name} rejected it: ${reason}` }
    : { code: 'APPROVAL_EXPIRED', message: 'Nobody decided in time.' };
}

export const orderApproval: ApprovalKind = {
  name: 'order',
  levels: ['owner', 'trader'],
  // An approval is used once, so terms that the gate is sure to deny are refused while it can still be given.
  async amend({ db, companyId }, approval, given) {
    const asked = termsSchema.parse(approval.terms);
    const { size = asked.size, price = asked.price } = validate(changesSchema, given, ['terms']);
    const { terms: market } = await db
      .selectFrom('markets')
      .select('terms')
      .where((row) => row.and({ companyId, id: asked.market }))
      .executeTakeFirstOrThrow();
    checkApprovedSize(size, asked.size, market);
    if (!isOnGrid(market.grid, mirrorPrice(asked.outcome, price)))
      throw invalidField('terms.price', "is not on the market's grid");

    const fill = { side: 'buy', price, size, liquidity: 'taker' } as const;
    const opensRisk = asked.side === 'buy' && parseDecimal(String(approval.terms.worstLoss)) > 0;
    const worstLoss = opensRisk
      ? formatCash(grossOf(fill) + feeFor(market.fees, fill))
      : approval.terms.worstLoss;
    return {
      summary: `${describeTerms({ ...asked, size, price })}: ${market.title}`,
      terms: { ...approval.terms, size: formatSize(size), price: formatPrice(price), worstLoss },
    };
  },
  // Approving sends nothing by itself: the gate judges the order again, on the book as it then stands.
  onApproved(change, { subjectId, terms }) {
    const { size, price } = termsSchema.parse(terms);
    return tellEngine(change, { kind: 'approved', proposalId: subjectId, size, price });
  },
  onRefused: (change, approval) =>
    tellEngine(change, { kind: 'dropped', proposalId: approval.subjectId, denial: denialOf(approval) }),
};
