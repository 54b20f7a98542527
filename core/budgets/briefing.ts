import { sql } from 'kysely';
import type { BriefingSection } from '../briefing/section.ts';
import { describeAmount, isLow, units } from './budget.ts';
import { agentSpend, agentTokens } from './spend.ts';

export const budgetSection: BriefingSection = {
  name: 'budget',
  title: 'Your budget',
  onlyIf: sql`coalesce(me.monthly_budget, me.monthly_tokens) is not null`,
  async read({ db, actor }) {
    const { monthlyBudget, monthlyTokens, spent, tokens } = await db
      .selectFrom('agents')
      .select(['monthlyBudget', 'monthlyTokens', agentSpend, agentTokens])
      .where('id', '=', actor.id)
      .executeTakeFirstOrThrow();
    const gauges = { dollars: { cap: monthlyBudget, spent }, tokens: { cap: monthlyTokens, spent: tokens } };
    return units.flatMap((unit) => {
      const gauge = gauges[unit];
      if (gauge.cap === null) return [];
      const used = `This month you have used ${describeAmount(unit, gauge.spent)} of ${describeAmount(unit, gauge.cap)}.`;
      const advice = actor.standing === 'staff' ? ' If your work needs more, ask now with budgets_ask.' : '';
      return { text: isLow(gauge) ? `${used} You will be paused at the cap.${advice}` : used };
    });
  },
};
