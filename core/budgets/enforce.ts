import { z } from 'zod';
import { makeChange, type Change } from '../actions/change.ts';
import { cash } from '../actions/fields.ts';
import { pauseAgent, resumeAgent } from '../agents/staff.ts';
import { raiseAlert } from '../alerts/alert.ts';
import type { ApprovalKind } from '../approvals/approval.ts';
import { lockCompany } from '../companies/company.ts';
import type { Core } from '../core.ts';
import { budgetsOver, isLow, isSpent, readBudgets, units, type Budget } from './budget.ts';
import { budgetKeeper, keepRequests, RAISE, raiseSchema } from './raise.ts';
import { forgetShortfalls, readShortfalls } from './shortfalls.ts';
import { monthStart } from './spend.ts';

const auditedBudget = z.object({
  id: z.string(),
  name: z.string(),
  dollars: z.object({ cap: cash.nullable(), spent: cash }),
  tokens: z.object({ cap: z.int().nullable(), spent: z.int() }),
});

/** Once a month for each cap. One that is already spent gets a request instead. */
async function warnIfLow(change: Change, budget: Budget): Promise<void> {
  for (const unit of units) {
    const { cap } = budget[unit];
    if (cap === null || !isLow(budget[unit]) || isSpent(budget[unit])) continue;
    const isFirst = await change.db
      .insertInto('budgetWarnings')
      .values({ budgetId: budget.id, month: monthStart, unit, cap })
      .onConflict((conflict) => conflict.doNothing())
      .returning('cap')
      .executeTakeFirst();
    if (!isFirst) continue;
    const data = { ...z.encode(auditedBudget, budget), unit };
    change.record('budgets.warn', { subject: `${budget.owner}:${budget.id}`, data, by: budgetKeeper });
    const title = `${budget.name} has used 80% of its monthly ${unit === 'dollars' ? 'budget' : 'tokens'}`;
    await raiseAlert(change, {
      topic: 'breaches',
      title,
      detail: 'Its work pauses at 100%.',
      page: '/costs',
    });
  }
}

/**
 * Pauses the agents that spend from an exhausted budget, and resumes those that no longer do.
 * Whatever changes a cap or a spend calls it, holding the company's lock, so no cap is merely stored.
 */
export async function enforceBudgets(change: Change): Promise<void> {
  const budgets = await readBudgets(change);
  const { standing, lapsed } = await readShortfalls(change, budgets);
  for (const shortfall of lapsed) await forgetShortfalls(change, shortfall);
  const employed = budgets.agents.filter((agent) => agent.status !== 'fired');
  for (const budget of [budgets.company, ...employed]) await warnIfLow(change, budget);

  for (const agent of employed) {
    const exhausted = budgetsOver(agent, budgets).filter(
      (budget) =>
        units.some((unit) => isSpent(budget[unit])) ||
        standing.some(({ agentId, budgetId }) => agentId === agent.id && budgetId === budget.id),
    );
    const happening = { subject: `agent:${agent.id}`, by: budgetKeeper };
    if (exhausted.length > 0 && agent.status === 'active') {
      await pauseAgent(change, agent.id, 'budget');
      const data = { budgets: z.encode(z.array(auditedBudget), exhausted) };
      change.record('agents.pause', { ...happening, data });
    } else if (exhausted.length === 0 && agent.pausedFor === 'budget') {
      await resumeAgent(change, agent.id);
      change.record('agents.resume', happening);
    }
  }
  // A candidate's allowance is part of its trial, so it only stops.
  const staff = employed.filter((agent) => agent.standing === 'staff');
  await keepRequests(change, [budgets.company, ...staff], standing);
}

export const raiseBudget: ApprovalKind = {
  name: RAISE,
  levels: ['owner'],
  async onApproved(change, { id, subjectId, terms }) {
    const isCompany = subjectId === change.companyId;
    const { dollars, tokens } = raiseSchema.parse(terms);
    await change.db
      .updateTable(isCompany ? 'companies' : 'agents')
      .set({ monthlyBudget: dollars?.to, monthlyTokens: tokens?.to })
      .where('id', '=', subjectId)
      .execute();
    change.record('budgets.raise', {
      subject: `${isCompany ? 'company' : 'agent'}:${subjectId}`,
      data: terms,
      cause: `approval:${id}`,
    });
    await enforceBudgets(change);
  },
  // An agent's own request may have stood in for the one that its pause brings.
  async onRefused(change, { status, requestedBy }) {
    if (status === 'rejected' && requestedBy.kind === 'agent') await enforceBudgets(change);
  },
};

/** A new month brings room without anyone changing anything. */
export async function resumeAgentsWithRoom(core: Core): Promise<void> {
  const companies = await core.db
    .selectFrom('agents')
    .select('companyId')
    .distinct()
    .where('pausedFor', '=', 'budget')
    .execute();
  for (const { companyId } of companies) {
    await makeChange(core, companyId, budgetKeeper, async (change) => {
      await lockCompany(change);
      await enforceBudgets(change);
    });
  }
}
