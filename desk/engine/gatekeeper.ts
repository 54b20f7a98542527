import type { Selectable } from 'kysely';
import { z } from 'zod';
import type { Tables } from '#base/database/database.ts';
import { newId } from '#base/ids.ts';
import { formatCash } from '#base/money/index.ts';

import type { ActorRef } from '#core/actions/actor.ts';
import type { MarketBoard } from '#markets/board.ts';
import { EMPTY_DEPTH } from '#markets/book.ts';
import type { OrderTerms } from '#markets/order.ts';
import { judge, reasonToJson, type GateRequest, type RiskState, type Verdict } from '#risk/index.ts';
import { describeTerms, rowOfTerms, termsOf, termsSchema } from '../orders/terms.ts';
import { ORDER_APPROVAL_LIFE_MS, orderApproval } from '../proposals/order-approval.ts';
import { verdictSchema, type StatedReason } from '../proposals/proposal.ts';
import type { Batch, DeskProposal } from './batch.ts';
import type { DeskOrder } from './desk-order.ts';
import type { Conditions } from './driver.ts';
import type { QueuedProposal } from './mail.ts';
import { STORED_LEVELS } from './market-recorder.ts';

/** What every verdict of one batch shares. */
export interface Sitting extends Pick<
  GateRequest,
  'deskState' | 'breaches' | 'paused' | 'limits' | 'guards' | 'bankroll' | 'nowMs'
> {
  readonly limitsVersion: number;

  readonly batch: Batch;
  readonly conditionsFor: (terms: OrderTerms) => Conditions;
  /** Takes the order's share of its venue's rate limit, if there is any. */
  readonly admits: (terms: OrderTerms) => boolean;
}

export function deskProposalOf(row: Selectable<Tables['proposals']>): DeskProposal {
  const { id, author, status, denials, verdicts, approvalId, orderId } = row;
  const forecast =
    row.strategy === null ? undefined : { strategy: row.strategy, atMs: row.forecastAt!.getTime() };
  return { id, terms: termsOf(row), author, forecast, status, denials, verdicts, approvalId, orderId };
}

/** Shorter than the lease, so an engine that freezes after its commit cannot send behind its successor. */
const SEND_WITHIN_MS = 5_000;

const TOO_OLD = { code: 'PROPOSAL_EXPIRED', message: 'It waited over a minute for an engine.' };

/** Ends a proposal without a verdict from the gate. */
function deny(proposal: DeskProposal, denial: StatedReason, batch: Batch): void {
  proposal.status = 'denied';
  proposal.denials = [denial];
  batch.proposals.add(proposal);
  const cause = proposal.approvalId && `approval:${proposal.approvalId}`;
  batch.record('proposals.drop', { subject: `proposal:${proposal.id}`, cause, data: denial });
}

/** Takes proposals through the gate, and holds those that wait for a person. Only it makes an order. */
export class Gatekeeper {
  readonly #risk: RiskState;
  readonly #board: MarketBoard;
  readonly #waiting: Map<string, DeskProposal>;

  constructor(risk: RiskState, board: MarketBoard, waiting: readonly DeskProposal[]) {
    this.#risk = risk;
    this.#board = board;
    this.#waiting = new Map(waiting.map((proposal) => [proposal.id, proposal]));
  }

  get waiting(): ReadonlyMap<string, DeskProposal> {
    return this.#waiting;
  }

  judgeNew(row: QueuedProposal, sitting: Sitting): void {
    const { clientId, reason, forecastId, runId, goalId } = row;
    const proposal = deskProposalOf(row);
    const subject = `proposal:${proposal.id}`;
    const terms = z.encode(termsSchema, row);
    const cause = forecastId ? `forecast:${forecastId}` : runId && `run:${runId}`;
    sitting.batch.record('proposals.submit', {
      subject,
      cause,
      by: row.author,
      data: { ...terms, clientId, reason, runId, goalId },
    });

    if (row.isOld) return deny(proposal, TOO_OLD, sitting.batch);
    const verdict = this.#judge(proposal, sitting);
    if (verdict.status !== 'awaiting_approval') return;
    const { market } = this.#board.get(row.market)!;
    this.#risk.reserve(proposal.id, market, proposal.terms, verdict, sitting.nowMs);
    this.#risk.attribute(market.id, proposal.forecast?.strategy);
    this.#waiting.set(proposal.id, proposal);
    proposal.approvalId = newId();
    sitting.batch.approvalRequests.push({
      id: proposal.approvalId,
      kind: orderApproval.name,
      subjectId: proposal.id,
      summary: `${describeTerms(proposal.terms)}: ${market.title}`,
      terms: { ...terms, worstLoss: formatCash(verdict.worstLoss) },
      lifeMs: ORDER_APPROVAL_LIFE_MS,
      requestedBy: row.author,
      cause: subject,
    });
  }

  /** An approval is used once: whatever the second verdict is, the proposal no longer waits. */
  judgeApproved(
    { proposalId, size, price }: { proposalId: string } & Pick<OrderTerms, 'size' | 'price'>,
    sitting: Sitting,
  ): void {
    const proposal = this.#stopWaiting(proposalId);
    if (proposal) this.#judge({ ...proposal, terms: { ...proposal.terms, size, price } }, sitting);
  }

  /** Ends a proposal that was waiting for a person, and takes back its request if that is still open. */
  drop(proposalId: string, denial: StatedReason, batch: Batch): void {
    const proposal = this.#stopWaiting(proposalId);
    if (!proposal) return;
    deny(proposal, denial, batch);
    batch.voidedApprovals.push({ proposalId, reason: denial.message });
  }

  dropAll(
    denial: StatedReason,
    batch: Batch,
    matches: (proposal: DeskProposal) => boolean = () => true,
  ): void {
    for (const proposal of this.#waiting.values())
      if (matches(proposal)) this.drop(proposal.id, denial, batch);
  }

  #pendingOf({ kind, id }: ActorRef): number | undefined {
    return kind === 'agent'
      ? this.#waiting
          .values()
          .filter(({ author }) => author.id === id)
          .toArray().length
      : undefined;
  }

  #stopWaiting(proposalId: string): DeskProposal | undefined {
    const proposal = this.#waiting.get(proposalId);
    if (this.#waiting.delete(proposalId)) this.#risk.release(proposalId);
    return proposal;
  }

  #judge(proposal: DeskProposal, sitting: Sitting): Verdict {
    const { terms, approvalId } = proposal;
    const { batch, nowMs, limitsVersion } = sitting;
    const listing = this.#board.get(terms.marketId);
    const request = {
      ...sitting,
      ...sitting.conditionsFor(terms),
      terms,
      listing,
      risk: this.#risk,
      forecast: proposal.forecast,
      byPerson: proposal.author.kind === 'person',
      pendingOfAgent: this.#pendingOf(proposal.author),
      approved: approvalId !== null,
    };
    let verdict = judge(request);
    // An order that waited for the rate limiter after its commit could leave after a halt.
    if (verdict.status === 'accepted' && !sitting.admits(terms))
      verdict = judge({ ...request, venueHold: 'its rate limit is used up' });
    const stored = z.encode(verdictSchema, {
      ...verdict,
      denials: verdict.denials.map(reasonToJson),
      approvalReasons: verdict.approvalReasons.map(reasonToJson),
      limitUse: [...verdict.limitUse],
      at: new Date(nowMs),
      limitsVersion,
      depth: listing?.book.depth(STORED_LEVELS) ?? EMPTY_DEPTH,
    });
    proposal.status = verdict.status;
    proposal.denials = stored.denials;
    proposal.verdicts.push(stored);
    batch.proposals.add(proposal);
    const subject = `proposal:${proposal.id}`;
    batch.record('gate.judge', {
      subject,
      cause: approvalId ? `approval:${approvalId}` : subject,
      data: stored,
    });

    if (verdict.status === 'accepted') this.#makeOrder(proposal, verdict, sitting);
    return verdict;
  }

  #makeOrder(proposal: DeskProposal, verdict: Verdict, { batch, nowMs }: Sitting): void {
    const { terms, author } = proposal;
    const order: DeskOrder = {
      id: newId(),
      proposalId: proposal.id,
      terms,
      author,
      atMs: nowMs,
      unapprovedRisk: verdict.unapprovedRisk,
      reduces: verdict.reduces,
      strategy: proposal.forecast?.strategy ?? null,
      state: 'sending',
      statusReason: null,
      sendByMs: nowMs + SEND_WITHIN_MS,
      cancelReason: null,
      needsPerson: false,
      filled: 0,
      fillCount: 0,
      provisional: 0,
      voided: 0,
    };
    this.#risk.reserve(order.id, this.#board.get(terms.marketId)!.market, terms, verdict, nowMs);
    this.#risk.attribute(terms.marketId, proposal.forecast?.strategy);
    proposal.orderId = order.id;
    batch.orders.add(order);
    batch.toSend.push(order);
    batch.record('orders.send', {
      subject: `order:${order.id}`,
      cause: `proposal:${proposal.id}`,
      data: z.encode(termsSchema, rowOfTerms(terms)),
    });
  }
}
