import type { Insertable } from 'kysely';
import type { Tables } from '#base/database/database.ts';

import type { ActorRef } from '#core/actions/actor.ts';
import type { Happening } from '#core/actions/change.ts';
import type { Alert } from '#core/alerts/alert.ts';
import type { ApprovalRequest } from '#core/approvals/requests.ts';
import type { WakeReason } from '#core/runs/run.ts';

import type { OrderTerms } from '#markets/order.ts';
import type { Position } from '#risk/index.ts';
import type { JournalEntry } from '../ledger/journal.ts';
import type { ProposalStatus, StatedReason, StoredVerdict } from '../proposals/proposal.ts';
import type { DeskBasket } from './baskets/desk-basket.ts';
import type { DeskOrder } from './desk-order.ts';

export type NewRow<Table extends keyof Tables> = Omit<Insertable<Tables[Table]>, 'companyId'>;

export type FillRow = Omit<Tables['fills'], 'companyId'>;

export interface DeskProposal {
  readonly id: string;
  readonly terms: OrderTerms;
  readonly author: ActorRef;
  readonly forecast: { readonly strategy: string; readonly atMs: number } | undefined;
  status: ProposalStatus;
  denials: StatedReason[];
  verdicts: StoredVerdict[];
  approvalId: string | null;
  orderId: string | null;
}

/** What has happened in memory since the last commit. It is stored whole or, if the engine fails, not at all. */
export class Batch {
  readonly markets: NewRow<'markets'>[] = [];
  readonly candles: NewRow<'candles'>[] = [];
  readonly news: NewRow<'news'>[] = [];
  readonly proposals = new Set<DeskProposal>();
  /** The proposals that the engine has made itself, for the orders of baskets. */
  readonly legProposals: NewRow<'proposals'>[] = [];
  readonly baskets = new Set<DeskBasket>();
  readonly orders = new Set<DeskOrder>();
  /** By key. */
  readonly fills = new Map<string, FillRow>();
  readonly settlements: NewRow<'settlements'>[] = [];
  readonly journal: JournalEntry[] = [];
  readonly positions = new Map<string, Position>();
  readonly equitySamples: NewRow<'equitySamples'>[] = [];
  readonly approvalRequests: ApprovalRequest[] = [];
  readonly voidedApprovals: { kind: string; subjectId: string; reason: string }[] = [];
  readonly happenings: [action: string, happening: Happening][] = [];
  readonly wakes: (WakeReason & { role: string })[] = [];
  readonly tickets: { title: string; body: string; cause: string }[] = [];
  readonly alerts: Alert[] = [];
  /** Why the desk must now only reduce. */
  alarm: StatedReason | undefined;
  /** Accepted orders, which may leave only once this batch has committed them as `sending`. */
  readonly toSend: DeskOrder[] = [];

  record(action: string, happening: Happening): void {
    this.happenings.push([action, happening]);
  }

  wake(role: string, reason: string, cause: string): void {
    this.wakes.push({ role, reason, cause });
  }

  notePositions(positions: readonly Position[]): void {
    for (const position of positions)
      this.positions.set(`${position.outcome} ${position.marketId}`, position);
  }

  /** Whether it holds more than prices, and so should not wait for the next regular commit. */
  get isUrgent(): boolean {
    return (
      this.happenings.length > 0 || this.orders.size > 0 || this.journal.length > 0 || this.news.length > 0
    );
  }
}
