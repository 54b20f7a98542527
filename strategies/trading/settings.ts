import { CENT, type Price, type Rate } from '#base/money/index.ts';

export interface SizingSettings {
  /** The share of the full Kelly stake that is wanted. */
  readonly kellyFraction: Rate;
  /** The least expected profit on a contract, after its fee, at the order's limit price. */
  readonly minEdge: Price;
  /** How far past the best offer the limit price may go. */
  readonly slippageMax: Price;
  /** The most that one order takes of the contracts on offer within its limit price. */
  readonly depthShareMax: Rate;
  /** The most that is staked on one market, as a share of the bankroll. */
  readonly stakeShareMax: Rate;
  /** The least stake worth opening, as a share of the bankroll. A thin book may leave a single order smaller. */
  readonly orderShareMin: Rate;
  /** The least that an order adds, as a share of what is already staked. */
  readonly topUpShareMin: Rate;
  /** The least expected profit in a year, as a share of the capital that a trade locks until its market closes. */
  readonly yearlyReturnMin: Rate;
  /** How far a forecast may move before its resting order is priced again. */
  readonly repriceMove: Price;
}

const PERCENT: Rate = 10_000;

export const defaultSizingSettings: SizingSettings = {
  kellyFraction: 20 * PERCENT,
  minEdge: CENT,
  slippageMax: 2 * CENT,
  depthShareMax: 25 * PERCENT,
  // Below the fund's daily loss limit of 3%, so that one lost market cannot stop the desk by itself.
  stakeShareMax: 2.5 * PERCENT,
  orderShareMin: 0.1 * PERCENT,
  topUpShareMin: 50 * PERCENT,
  yearlyReturnMin: 10 * PERCENT,
  repriceMove: 2 * CENT,
};

/** Whether a strategy's orders take what is offered, or rest at the best bid and wait. */
export const executions = ['take', 'rest'] as const;
export type Execution = (typeof executions)[number];
