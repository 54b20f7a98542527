import { z } from 'zod';
import { describeCash, ONE, roundToStep, type Cash } from '#base/money/index.ts';
import { systemActor } from '../actions/actor.ts';
import { makeChange, type Change } from '../actions/change.ts';
import { cash } from '../actions/fields.ts';
import { pauseAgent, resumeAgent } from '../agents/staff.ts';
import type { ApprovalKind } from '../approvals/approval.ts';
import { requestApproval, voidApprovals } from '../approvals/requests.ts';
import { lockCompany } from '../companies/company.ts';
import type { Core } from '../core.ts';
import { agentSpend, companySpend } from './spend.ts';

const REQUEST_LIFE_MS = 7 * 24 * 60 * 60_000;

const budgetKeeper = systemActor('Budgets');
const raiseSchema = z.object({ spent: cash, from: cash, to: cash });

interface Budget {
  readonly id: string;
  readonly name: string;
  readonly monthlyBudget: Cash | null;
  readonly spent: Cash;
}

/** A cap of zero still lets an agent that costs nothing run. */
function isExhausted({ monthlyBudget, spent }: Budget): boolean {
  return monthlyBudget !== null && spent > 0 && spent >= monthlyBudget;
}

async function askToRaise(change: Change, { id, name, monthlyBudget, spent }: Budget): Promise<void> {
  const from = monthlyBudget ?? 0;
  const to = roundToStep(Math.ceil(spent * 1.5), ONE, 'up');
  await requestApproval(change, {
    kind: raiseBudget.name,
    subjectId: id,
    summary: `Raise the monthly budget of ${name} from ${describeCash(from)} to ${describeCash(to)}`,
    terms: z.encode(raiseSchema, { spent, from, to }),
    lifeMs: REQUEST_LIFE_MS,
    requestedBy: budgetKeeper,
  });
}

/**
 * Pauses the agents whose own or whose company's budget is spent, and resumes those whose budget no longer is.
 * Whatever changes a cap or a spend calls it, holding the company's lock, so no cap is merely stored.
 */
export async function enforceBudgets(change: Change): Promise<void> {
  const { db, companyId } = change;
  const company = await db
    .selectFrom('companies')
    .select(['id', 'name', 'monthlyBudget', companySpend])
    .where('id', '=', companyId)
    .executeTakeFirstOrThrow();
  const agents = await db
    .selectFrom('agents')
    .select(['id', 'name', 'monthlyBudget', 'status', 'pausedFor', agentSpend])
    .where('companyId', '=', companyId)
    .execute();

  for (const agent of agents) {
    const exhausted = [agent, company].filter(isExhausted);
    const happening = { subject: `agent:${agent.id}`, by: budgetKeeper };
    if (exhausted.length > 0 && agent.status === 'active') {
      await pauseAgent(change, agent.id, 'budget');
      change.record('agents.pause', happening);
      for (const budget of exhausted) await askToRaise(change, budget);
    } else if (exhausted.length === 0 && agent.pausedFor === 'budget') {
      await resumeAgent(change, agent.id);
      change.record('agents.resume', happening);
    }
  }
  const withRoom = [company, ...agents].filter((budget) => !isExhausted(budget)).map((budget) => budget.id);
  await voidApprovals(change, raiseBudget.name, withRoom, 'The budget has room again.');
}

export const raiseBudget: ApprovalKind = {
  name: 'budget',
  levels: ['owner'],
  async onApproved(change, { subjectId, terms }) {
    const table = subjectId === change.companyId ? 'companies' : 'agents';
    await change.db
      .updateTable(table)
      .set({ monthlyBudget: raiseSchema.parse(terms).to })
      .where('id', '=', subjectId)
      .execute();
    await enforceBudgets(change);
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
