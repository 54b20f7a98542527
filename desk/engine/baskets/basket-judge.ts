import { z } from 'zod';
import { newId } from '#base/ids.ts';
import { formatCash } from '#base/money/index.ts';
import { purchaseOf } from '#markets/basket.ts';
import { EMPTY_DEPTH } from '#markets/book.ts';
import { judgeBasket, type BasketVerdict } from '#risk/index.ts';
import { basketApproval } from '../../baskets/approval.ts';
import { basketTermsSchema, basketVerdictSchema } from '../../baskets/basket.ts';
import { describeBasket } from '../../baskets/legs.ts';
import { describeStakes, ORDER_APPROVAL_LIFE_MS } from '../../proposals/order-approval.ts';
import type { StatedReason } from '../../proposals/proposal.ts';
import type { Batch } from '../batch.ts';
import type { Floor } from '../floor.ts';
import { statedVerdict, type Sitting } from '../gatekeeper.ts';
import { STORED_LEVELS } from '../market-recorder.ts';
import type { DeskBasket } from './desk-basket.ts';

export function recordProposed({ row, subject }: DeskBasket, batch: Batch): void {
  const { clientId, reason, ideaId, runId, goalId } = row;
  batch.record('baskets.submit', {
    subject,
    cause: ideaId ? `basket-idea:${ideaId}` : runId && `run:${runId}`,
    by: row.author,
    data: { ...z.encode(basketTermsSchema, row), clientId, reason, runId, goalId },
  });
}

/** Sets a basket working, has it wait for a person, or denies it. Release what it reserves first. */
export function passThroughGate(
  basket: DeskBasket,
  { gatekeeper, risk }: Pick<Floor, 'gatekeeper' | 'risk'>,
  sitting: Sitting,
): void {
  const { row, terms, subject, origin } = basket;
  const { batch } = sitting;
  const legs = terms.legs.map((leg) => gatekeeper.requestFor(purchaseOf(leg, terms.size), origin, sitting));
  const verdict = judgeBasket({ ...legs[0]!, terms, legs, risk, approved: row.approvalId !== null });
  const stored = z.encode(basketVerdictSchema, {
    ...statedVerdict(verdict, sitting),
    depths: legs.map(({ listing }) => listing?.book.depth(STORED_LEVELS) ?? EMPTY_DEPTH),
  });
  row.status = verdict.status === 'accepted' ? 'working' : verdict.status;
  row.denials = stored.denials;
  row.verdicts.push(stored);
  batch.baskets.add(basket);
  batch.record('baskets.judge', {
    subject,
    cause: row.approvalId ? `approval:${row.approvalId}` : subject,
    data: stored,
  });
  if (verdict.status === 'accepted') row.acceptedAt = new Date(sitting.nowMs);
  if (verdict.status === 'awaiting_approval')
    askPerson(basket, verdict, legs[0]!.listing!.market.title, batch);
}

function askPerson({ row, subject }: DeskBasket, verdict: BasketVerdict, title: string, batch: Batch): void {
  row.approvalId = newId();
  batch.approvalRequests.push({
    id: row.approvalId,
    kind: basketApproval.name,
    subjectId: row.id,
    summary: describeBasket(row.size, row.legs, title),
    terms: { ...z.encode(basketTermsSchema, row), worstLoss: formatCash(verdict.worstLoss) },
    stakes: describeStakes(verdict.worstLoss),
    lifeMs: ORDER_APPROVAL_LIFE_MS,
    requestedBy: row.author,
    cause: subject,
  });
}

/** Ends a basket without a verdict from the gate, and takes back its request if that is still open. */
export function deny(basket: DeskBasket, denial: StatedReason, batch: Batch): void {
  const { row, subject } = basket;
  row.status = 'denied';
  row.denials = [denial];
  batch.baskets.add(basket);
  batch.record('baskets.drop', {
    subject,
    cause: row.approvalId && `approval:${row.approvalId}`,
    data: denial,
  });
  batch.voidedApprovals.push({ kind: basketApproval.name, subjectId: row.id, reason: denial.message });
}
