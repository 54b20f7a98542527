import { shareOf, type Cash, type Rate } from '#base/money/index.ts';

/** Each is a share of the bankroll, so the same limits suit a desk of any size. */
export interface Limits {
  readonly orderLoss: Rate;
  readonly marketLoss: Rate;
  readonly eventLoss: Rate;
  readonly categoryLoss: Rate;
  readonly strategyLoss: Rate;
  readonly venueLoss: Rate;
  readonly deskLoss: Rate;
  /** The new risk that may be taken in 24 hours without a person. */
  readonly approvalPerEvent: Rate;
  readonly approvalPerDesk: Rate;
  /** Falls in equity after which the desk may only reduce. */
  readonly dailyLoss: Rate;
  readonly drawdown: Rate;
}

export const defaultLimits: Limits = {
  orderLoss: 50_000,
  marketLoss: 75_000,
  eventLoss: 100_000,
  categoryLoss: 600_000,
  strategyLoss: 600_000,
  venueLoss: 400_000,
  deskLoss: 600_000,
  approvalPerEvent: 20_000,
  approvalPerDesk: 100_000,
  dailyLoss: 30_000,
  drawdown: 100_000,
};

/** The use of a limit at which a person is told. */
export const ALERT_AT_SHARE = 0.8;

export const deskStates = ['active', 'reduce-only', 'halted'] as const;
export type DeskState = (typeof deskStates)[number];

export function limitInCash(limits: Limits, name: keyof Limits, bankroll: Cash): Cash {
  return shareOf(bankroll, limits[name], 'down');
}
