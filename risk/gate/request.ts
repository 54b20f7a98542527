import type { Cash } from '#base/money/index.ts';
import type { Listing } from '#markets/board.ts';
import type { OrderTerms } from '#markets/order.ts';
import type { Impact } from '../exposure/commitments.ts';
import type { DeskState, Limits } from '../limits.ts';
import type { RiskState } from '../risk-state.ts';
import type { LimitUse } from './verdict.ts';

/** Everything that a verdict depends on. */
export interface GateRequest {
  readonly terms: OrderTerms;
  readonly listing: Listing | undefined;
  readonly feedAlive: boolean;
  /** Why the order's venue takes no such order just now. */
  readonly venueHold?: string | undefined;
  /** The ledger and the order's venue disagree. */
  readonly unreconciled?: boolean | undefined;
  readonly deskState: DeskState;
  readonly limits: Limits;
  readonly bankroll: Cash;
  readonly risk: Pick<RiskState, 'impactOf' | 'unapprovedRisk'>;
  /** On the desk's clock. */
  readonly nowMs: number;
  /** A person has approved these terms. That lifts the approval thresholds, and nothing else. */
  readonly approved: boolean;
}

/** What is known of an order in a listed market, with a price and size in range. */
export interface Measurement {
  readonly listing: Listing;
  readonly impact: Impact;
  readonly limitUse: readonly LimitUse[];
}
