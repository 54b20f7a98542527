import { mulDiv, ONE, type Cash, type Rate } from '#base/money/index.ts';
import type { Measure } from '#core/goals/goal.ts';
import { readPortfolio, type Portfolio } from './portfolio.ts';

function fromPortfolio(figureOf: (portfolio: Portfolio) => number): Measure['read'] {
  return async (company) => {
    const portfolio = await readPortfolio(company);
    return portfolio ? figureOf(portfolio) : null;
  };
}

const ofCapital = (amount: Cash, { capital }: Portfolio): Rate => mulDiv(amount, ONE, capital, 'down');

/** What a goal's target can be set against. */
export const deskMeasures: readonly Measure[] = [
  {
    name: 'profit',
    label: 'Profit after fees',
    unit: 'dollars',
    read: fromPortfolio(({ profit }) => profit),
  },
  {
    name: 'return',
    label: 'Return on capital',
    unit: 'share',
    read: fromPortfolio((all) => ofCapital(all.profit, all)),
  },
  {
    name: 'drawdown',
    label: 'Drawdown',
    unit: 'share',
    read: fromPortfolio((all) => ofCapital(all.drawdown, all)),
  },
  {
    name: 'markets-priced',
    label: 'Markets priced',
    unit: 'count',
    async read({ db, companyId }) {
      const { markets } = await db
        .selectFrom('forecasts')
        .select((row) => row.fn.count<number>('market').distinct().as('markets'))
        .where('companyId', '=', companyId)
        .executeTakeFirstOrThrow();
      return markets * ONE;
    },
  },
];
