import type { Selectable } from 'kysely';
import type { Tables } from '#base/database/database.ts';
import type { Cash, Size } from '#base/money/index.ts';
import type { OrderRecord, SentOrder } from '#connectors/venue/trading.ts';
import type { ActorRef } from '#core/actions/actor.ts';
import type { OrderState } from '#markets/order-states.ts';
import { rowOfTerms, termsOf } from '../orders/terms.ts';
import type { NewRow } from './batch.ts';

/** An order as its engine holds it. */
export interface DeskOrder extends SentOrder {
  readonly proposalId: string;
  readonly basketId: string | null;
  readonly author: ActorRef;
  readonly unapprovedRisk: Cash;
  readonly reduces: boolean;
  readonly strategy: string | null;
  venueOrderId?: string | undefined;
  request?: unknown;
  state: OrderState;
  statusReason: string | null;
  /** Set once a cancel is wanted, which an unknown order remembers until it is found. */
  cancelReason: string | null;
  needsPerson: boolean;
  /** Confirmed fills only. */
  filled: Size;
  fillCount: number;
  provisional: Size;
  voided: Size;
  /** The venue's word that it has ended, held until all its fills are in. It is asked again after a restart. */
  ending?: OrderRecord | undefined;
  /** The venue has told this engine that it is open. */
  isSeenOpen?: boolean;
}

/** Polymarket's sizes of an order and of its trades can differ in the last decimals. */
const MATCH_TOLERANCE = 10_000;

/** No more of it can match, and every fill that its venue counts has arrived, final or not. */
export function hasAllMatches({ terms, ending, filled, provisional, voided }: DeskOrder): boolean {
  const standing = filled + provisional;
  return (
    standing >= terms.size || (ending !== undefined && standing + voided + MATCH_TOLERANCE > ending.matched)
  );
}

export function deskOrderOf(row: Selectable<Tables['orders']>): DeskOrder {
  return {
    ...row,
    terms: termsOf(row),
    state: row.status,
    atMs: row.at.getTime(),
    sendByMs: row.sendBy.getTime(),
    venueOrderId: row.venueOrderId ?? undefined,
  };
}

export function rowOfOrder(order: DeskOrder): NewRow<'orders'> {
  const { id, proposalId, unapprovedRisk, reduces, statusReason, cancelReason, needsPerson } = order;
  const { filled, fillCount, provisional, voided, strategy, basketId } = order;
  return {
    ...{ id, proposalId, unapprovedRisk, reduces, statusReason, cancelReason, needsPerson },
    ...{ filled, fillCount, provisional, voided, strategy, basketId },
    ...rowOfTerms(order.terms),
    status: order.state,
    author: JSON.stringify(order.author),
    at: new Date(order.atMs),
    sendBy: new Date(order.sendByMs),
    venueOrderId: order.venueOrderId ?? null,
    request: JSON.stringify(order.request ?? null),
  };
}
