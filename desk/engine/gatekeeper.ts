import type { Selectable } from 'kysely';
import { z } from 'zod';
import type { Tables } from '#base/database/database.ts';
import { newId } from '#base/ids.ts';
import { formatCash, type Size } from '#base/money/index.ts';

import type { ActorRef } from '#core/actions/actor.ts';
import type { MarketBoard } from '#markets/board.ts';
import { EMPTY_DEPTH } from '#markets/book.ts';
import { rests, type OrderTerms, type Outcome } from '#markets/order.ts';
import { judge, reasonToJson, type GateRequest, type RiskState, type Verdict } from '#risk/index.ts';
import type { RunStep } from '../baskets/run.ts';
import type { StoredDesk } from '../desks/desk.ts';
import { describeTerms, rowOfTerms, termsOf, termsSchema } from '../orders/terms.ts';
import { describeStakes, ORDER_APPROVAL_LIFE_MS, orderApproval } from '../proposals/order-approval.ts';
import { verdictSchema, type StatedReason } from '../proposals/proposal.ts';
import type { DeskBasket } from './baskets/desk-basket.ts';
import type { OpenBaskets } from './baskets/open-baskets.ts';
import type { Batch, DeskProposal } from './batch.ts';
import type { BetClerk } from './bet-clerk.ts';
import type { DeskOrder } from './desk-order.ts';
import type { Conditions } from './driver.ts';
import { AUTHOR_STOPPED, TOO_OLD, type QueuedProposal } from './mail.ts';
import { STORED_LEVELS } from './market-recorder.ts';

/** What every verdict of one batch shares. */
export interface Sitting extends Pick<
  GateRequest,
  'deskState' | 'breaches' | 'paused' | 'limits' | 'guards' | 'bankroll' | 'nowMs'
> {
  readonly limitsVersion: number;
  /** Those with capital. */
  readonly strategies: StoredDesk['strategies'];
  readonly batch: Batch;
  readonly conditionsFor: (terms: OrderTerms) => Conditions;
  /** Takes the order's share of its venue's rate limit, if there is any. */
  readonly admits: (terms: OrderTerms) => boolean;
}

/** Who wants an order, and on which strategy's word. */
export type Origin = Pick<DeskProposal, 'author' | 'forecast'>;

/** Where new risk is wanted, by whom and for which strategy. */
export interface Stake extends Pick<DeskOrder, 'author' | 'strategy'> {
  readonly marketId: string;
}

/** Whether a ban on new risk applies. */
export type Covers = (stake: Stake) => boolean;

export function deskProposalOf(row: Selectable<Tables['proposals']>): DeskProposal {
  const { id, author, status, denials, verdicts, approvalId, orderId } = row;
  const forecast =
    row.strategy === null ? undefined : { strategy: row.strategy, atMs: row.forecastAt!.getTime() };
  return { id, terms: termsOf(row), author, forecast, status, denials, verdicts, approvalId, orderId };
}

/** Shorter than the lease, so an engine that freezes after its commit cannot send behind its successor. */
const SEND_WITHIN_MS = 5_000;

const LEG_REASONS = {
  open: "It opens a basket's thinnest leg.",
  complete: "It hedges what a basket's other legs have filled.",
  unwind: "It sells back what a basket's other legs do not hedge.",
} as const;

/** A verdict as it is stored and shown, but for the books that it was made on. */
export function statedVerdict(
  verdict: Verdict,
  { nowMs, limitsVersion }: Sitting,
): Omit<z.output<typeof verdictSchema>, 'depth'> {
  return {
    ...verdict,
    denials: verdict.denials.map(reasonToJson),
    approvalReasons: verdict.approvalReasons.map(reasonToJson),
    limitUse: [...verdict.limitUse],
    at: new Date(nowMs),
    limitsVersion,
  };
}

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
  readonly #baskets: OpenBaskets;
  readonly #bets: BetClerk;

  constructor(
    risk: RiskState,
    board: MarketBoard,
    waiting: readonly DeskProposal[],
    baskets: OpenBaskets,
    bets: BetClerk,
  ) {
    this.#baskets = baskets;
    this.#bets = bets;
    this.#risk = risk;
    this.#board = board;
    this.#waiting = new Map(waiting.map((proposal) => [proposal.id, proposal]));
  }

  get waiting(): ReadonlyMap<string, DeskProposal> {
    return this.#waiting;
  }

  requestFor(
    terms: OrderTerms,
    { author, forecast }: Origin,
    sitting: Sitting,
  ): Omit<GateRequest, 'approved'> {
    const funded = sitting.strategies.find(({ name }) => name === forecast?.strategy);
    const asLegs = (outcome: Outcome): Size =>
      this.#baskets.heldIn(terms.marketId, outcome) + this.#bets.hedging(terms.marketId, outcome);
    return {
      ...sitting,
      ...sitting.conditionsFor(terms),
      terms,
      listing: this.#board.get(terms.marketId),
      risk: this.#risk,
      forecast,
      capital: funded?.capital,
      inShadow: funded === undefined,
      heldAsLegs: { yes: asLegs('yes'), no: asLegs('no') },
      byPerson: author.kind === 'person',
      pendingOfAgent: this.#pendingOf(author),
    };
  }

  /** For a step of a basket that the gate has accepted. It gets a proposal of its own, as every order has. */
  placeLeg(
    { row, origin, subject }: DeskBasket,
    { terms, purpose, verdict }: RunStep & { kind: 'order' },
    sitting: Sitting,
  ): DeskOrder {
    const id = newId();
    const { strategy, runId, goalId, ideaAt: forecastAt } = row;
    sitting.batch.legProposals.push({
      ...{ id, ...rowOfTerms(terms), strategy, forecastAt, runId, goalId },
      basketId: row.id,
      clientId: `leg:${id}`,
      inputHash: '',
      reason: LEG_REASONS[purpose],
      author: JSON.stringify(row.author),
    });
    const proposal: DeskProposal = {
      ...{ id, terms, ...origin, approvalId: null, orderId: null },
      ...{ status: 'queued', denials: [], verdicts: [] },
    };
    this.#record(proposal, verdict, subject, sitting);
    return this.#makeOrder(proposal, verdict, sitting, row.id);
  }

  judgeNew(row: QueuedProposal, sitting: Sitting, stoppedAgents: readonly string[]): void {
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
    if (rests(row.type) && row.side === 'buy' && stoppedAgents.some((id) => id === row.author.id))
      return deny(proposal, AUTHOR_STOPPED, sitting.batch);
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
      stakes: describeStakes(verdict.worstLoss),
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
    batch.voidedApprovals.push({ kind: orderApproval.name, subjectId: proposalId, reason: denial.message });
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
    if (kind !== 'agent') return undefined;
    const baskets = this.#baskets.withStatus('awaiting_approval').map(({ row }) => row);
    return [...this.#waiting.values(), ...baskets].filter(({ author }) => author.id === id).length;
  }

  #stopWaiting(proposalId: string): DeskProposal | undefined {
    const proposal = this.#waiting.get(proposalId);
    if (this.#waiting.delete(proposalId)) this.#risk.release(proposalId);
    return proposal;
  }

  #judge(proposal: DeskProposal, sitting: Sitting): Verdict {
    const { terms, approvalId } = proposal;
    const request = { ...this.requestFor(terms, proposal, sitting), approved: approvalId !== null };
    let verdict = judge(request);
    // An order that waited for the rate limiter after its commit could leave after a halt.
    if (verdict.status === 'accepted' && !sitting.admits(terms))
      verdict = judge({ ...request, venueHold: 'its rate limit is used up' });
    this.#record(
      proposal,
      verdict,
      approvalId ? `approval:${approvalId}` : `proposal:${proposal.id}`,
      sitting,
    );
    if (verdict.status === 'accepted') this.#makeOrder(proposal, verdict, sitting);
    return verdict;
  }

  #record(proposal: DeskProposal, verdict: Verdict, cause: string, sitting: Sitting): void {
    const stored = z.encode(verdictSchema, {
      ...statedVerdict(verdict, sitting),
      depth: this.#board.get(proposal.terms.marketId)?.book.depth(STORED_LEVELS) ?? EMPTY_DEPTH,
    });
    proposal.status = verdict.status;
    proposal.denials = stored.denials;
    proposal.verdicts.push(stored);
    sitting.batch.proposals.add(proposal);
    sitting.batch.record('gate.judge', { subject: `proposal:${proposal.id}`, cause, data: stored });
  }

  #makeOrder(
    proposal: DeskProposal,
    verdict: Verdict,
    { batch, nowMs }: Sitting,
    basketId: string | null = null,
  ): DeskOrder {
    const { terms, author } = proposal;
    const order: DeskOrder = {
      id: newId(),
      proposalId: proposal.id,
      basketId,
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
    return order;
  }
}
