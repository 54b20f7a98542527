import { z } from 'zod';
import { describeCash, ONE, roundToStep } from '#base/money/index.ts';
import { systemActor } from '../actions/actor.ts';
import { makeChange, type Change } from '../actions/change.ts';
import { cash } from '../actions/fields.ts';
import { pauseAgent, resumeAgent } from '../agents/staff.ts';
import type { ApprovalKind } from '../approvals/approval.ts';
import { requestApproval, voidApprovals } from '../approvals/requests.ts';
import { lockCompany } from '../companies/company.ts';
import type { Core } from '../core.ts';
import { agentSpend, companySpend, monthStart } from './spend.ts';

const REQUEST_LIFE_MS = 7 * 24 * 60 * 60_000;

const budgetKeeper = systemActor('Budgets');
const raiseSchema = z.object({ spent: cash, from: cash, to: cash });

const budgetSchema = z.object({
  id: z.string(),
  name: z.string(),
  monthlyBudget: cash.nullable(),
  spent: cash,
});
type Budget = z.output<typeof budgetSchema>;

/** A cap of zero still lets an agent that costs nothing run. */
function isExhausted({ monthlyBudget, spent }: Budget): boolean {
  return monthlyBudget !== null && spent > 0 && spent >= monthlyBudget;
}

/** Asks once a month for each cap that is spent, so a person who said no is not asked again. */
async function askToRaise(change: Change, { id, name, monthlyBudget, spent }: Budget): Promise<void> {
  const from = monthlyBudget ?? 0;
  const earlier = await change.db
    .selectFrom('approvals')
    .select(['status', 'terms'])
    .where((row) => row.and({ companyId: change.companyId, kind: raiseBudget.name, subjectId: id }))
    .where('status', 'in', ['pending', 'rejected', 'expired'])
    .where((row) => row('status', '=', 'pending').or('createdAt', '>=', monthStart))
    .execute();
  const isForThisCap = ({ terms }: (typeof earlier)[number]): boolean =>
    raiseSchema.parse(terms).from === from;
  // Approving a request made for an earlier cap could lower the present one.
  if (earlier.some((request) => request.status === 'pending' && !isForThisCap(request))) {
    await voidApprovals(change, raiseBudget.name, [id], 'The budget was changed.');
  }
  if (earlier.some(isForThisCap)) return;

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
      const data = { budgets: z.encode(z.array(budgetSchema), exhausted) };
      change.record('agents.pause', { ...happening, data });
    } else if (exhausted.length === 0 && agent.pausedFor === 'budget') {
      await resumeAgent(change, agent.id);
      change.record('agents.resume', happening);
    }
  }
  const budgets = [company, ...agents];
  for (const budget of budgets.filter(isExhausted)) await askToRaise(change, budget);
  const withRoom = budgets.filter((budget) => !isExhausted(budget)).map((budget) => budget.id);
  await voidApprovals(change, raiseBudget.name, withRoom, 'The budget has room again.');
}

export const raiseBudget: ApprovalKind = {
  name: 'budget',
  levels: ['owner'],
  async onApproved(change, { id, subjectId, terms }) {
    const isCompany = subjectId === change.companyId;
    await change.db
      .updateTable(isCompany ? 'companies' : 'agents')
      .set({ monthlyBudget: raiseSchema.parse(terms).to })
      .where('id', '=', subjectId)
      .execute();
    change.record('budgets.raise', {
      subject: `${isCompany ? 'company' : 'agent'}:${subjectId}`,
      data: terms,
      cause: `approval:${id}`,
    });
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
