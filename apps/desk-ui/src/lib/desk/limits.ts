import type { Desk } from '../api/types.ts';
import type { GuardName } from './guards.ts';

/** Those that are shares of the bankroll. */
export type LimitName = Exclude<keyof Desk['limits'], GuardName>;

interface LimitGroup {
  readonly title: string;
  readonly limits: readonly (readonly [name: LimitName, label: string])[];
}

export const limitGroups: readonly LimitGroup[] = [
  {
    title: 'Worst-case loss',
    limits: [
      ['orderLoss', 'One order'],
      ['marketLoss', 'One market'],
      ['eventLoss', 'One event'],
      ['categoryLoss', 'One category'],
      ['strategyLoss', 'One strategy'],
      ['venueLoss', 'One venue'],
      ['deskLoss', 'The whole desk'],
    ],
  },
  {
    title: 'New risk in 24 hours without approval',
    limits: [
      ['approvalPerEvent', 'In one event'],
      ['approvalPerDesk', 'Across the desk'],
    ],
  },
  {
    title: 'Losses after which the desk may only reduce',
    limits: [
      ['dailyLoss', 'Loss in a day'],
      ['drawdown', 'Drawdown'],
    ],
  },
];

export function limitInDollars({ bankroll, limits }: Desk, name: LimitName): number {
  return Number(bankroll) * Number(limits[name]);
}

/** From shares or from percentages: either threshold at zero is enough. */
export function asksForEveryOrder({ approvalPerEvent, approvalPerDesk }: Record<LimitName, string>): boolean {
  return [approvalPerEvent, approvalPerDesk].some((limit) => Number.parseFloat(limit) === 0);
}
