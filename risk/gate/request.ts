import type { Cash, Size } from '#base/money/index.ts';
import type { Listing } from '#markets/board.ts';
import type { OrderTerms, Outcome } from '#markets/order.ts';
import type { Impact } from '../exposure/commitments.ts';
import type { Guards } from '../guards.ts';
import type { DeskState, Limits } from '../limits.ts';
import type { LossBreach } from '../loss-halts.ts';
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
  /** The loss limits that are passed, and that no person has yet accepted. */
  readonly breaches?: readonly LossBreach[] | undefined;
  readonly paused?:
    { readonly markets: readonly string[]; readonly strategies: readonly string[] } | undefined;
  /** The cash in the market's shard, where its venue keeps cash that way. */
  readonly shardCash?: Cash | undefined;
  readonly forecast?: { readonly strategy: string; readonly atMs: number } | undefined;
  /** The most that the forecast's strategy may have at risk, where that is less than the limit on every strategy. */
  readonly capital?: Cash | undefined;
  /** The forecast's strategy has been given no capital. */
  readonly inShadow?: boolean | undefined;
  /** The contracts in its market that are legs of baskets, or that bets hedge. */
  readonly heldAsLegs?: Readonly<Record<Outcome, Size>> | undefined;
  /** How many of its author's requests wait for a person. Left out when the author is a person. */
  readonly pendingOfAgent?: number | undefined;
  readonly byPerson?: boolean | undefined;
  readonly limits: Limits;
  readonly guards: Guards;
  readonly bankroll: Cash;
  readonly risk: Pick<RiskState, 'impactOf' | 'unapprovedRisk' | 'attributed' | 'ordersInLastMinute'>;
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
