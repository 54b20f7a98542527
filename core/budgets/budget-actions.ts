import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { cash, cashInput, id } from '../actions/fields.ts';
import { notFound } from '../actions/lookup.ts';
import { can, type Permission } from '../actions/permissions.ts';
import { invalidField } from '../actions/validate.ts';
import { approvalSchema } from '../approvals/approval.ts';
import { askBoard, rationale } from '../approvals/ask-board.ts';
import { lockCompany } from '../companies/company.ts';
import { isBelow } from '../governance/org-chart.ts';
import { describeAmount, isLow, isSpent, readBudgets, reservedIn, units } from './budget.ts';
import type { Budget, Unit } from './budget.ts';
import { describeRaise, RAISE, raiseSchema, type Raise } from './raise.ts';
import { readShortfalls, type Shortfall } from './shortfalls.ts';

const askForBudget: Permission = { name: 'budgets.ask', levels: [], agents: 'all' };
const capFields = { dollars: 'monthlyBudget', tokens: 'monthlyTokens' } as const;

const budgetSchema = z
  .object({
    id: id.describe("The company's or the agent's."),
    owner: z.enum(['company', 'agent']),
    name: z.string(),
    state: z.enum(['ok', 'low', 'spent']).describe('`low` from 80% of a cap.'),
    dollars: z.object({ cap: cash.nullable(), spent: cash, reserved: cash.describe('For calls under way.') }),
    tokens: z.object({ cap: z.int().nullable(), spent: z.int(), reserved: z.int() }),
  })
  .meta({ id: 'Budget' });

function stateOf(budget: Budget, shortfalls: readonly Shortfall[]): z.output<typeof budgetSchema>['state'] {
  const gauges = units.map((unit) => budget[unit]);
  if (gauges.some(isSpent) || shortfalls.some(({ budgetId }) => budgetId === budget.id)) return 'spent';
  return gauges.some(isLow) ? 'low' : 'ok';
}

function raiseTo(budget: Budget, caps: Record<Unit, number | undefined>): Raise {
  const raise: Raise = {};
  for (const unit of units) {
    const [{ cap, spent }, to] = [budget[unit], caps[unit]];
    if (to === undefined) continue;
    if (cap === null) throw invalidField(capFields[unit], `${budget.name} has no such cap to raise`);
    if (to <= cap)
      throw invalidField(capFields[unit], `must be above the present ${describeAmount(unit, cap)}`);
    raise[unit] = { spent, from: cap, to };
  }
  if (!raise.dollars && !raise.tokens) throw invalidField('monthlyBudget', 'is required, or monthlyTokens');
  return raise;
}

export const budgetActions = [
  defineQuery({
    name: 'budgets.list',
    summary: "This month's caps and spend: the company's, then each agent's",
    route: 'GET /budgets',
    access: can.read,
    input: z.strictObject({}),
    output: z.object({ items: z.array(budgetSchema), nextCursor: z.null() }),
    async handler(context) {
      const { db, companyId } = context;
      const budgets = await readBudgets(context);
      const { standing } = await readShortfalls(context, budgets);
      const outstanding = await db
        .selectFrom('reservations')
        .selectAll()
        .where('companyId', '=', companyId)
        .execute();
      const employed = budgets.agents.filter(({ status }) => status !== 'fired');
      const items = [budgets.company, ...employed].map((budget) => ({
        ...budget,
        state: stateOf(budget, standing),
        dollars: { ...budget.dollars, reserved: reservedIn(budget, 'dollars', outstanding) },
        tokens: { ...budget.tokens, reserved: reservedIn(budget, 'tokens', outstanding) },
      }));
      return { items, nextCursor: null };
    },
  }),
  defineCommand({
    name: 'budgets.ask',
    summary: 'Ask the board to raise your monthly budget, or that of an agent below you',
    route: 'POST /requests/budget',
    creates: true,
    tool: true,
    access: askForBudget,
    subject: 'approval',
    input: z.strictObject({
      agentId: id.optional().describe('Left out, your own.'),
      monthlyBudget: cashInput.optional().describe('The new cap, in dollars.'),
      monthlyTokens: z.int().min(1).max(1e15).optional(),
      rationale,
    }),
    output: approvalSchema,
    async handler(change, { agentId = change.actor.id, monthlyBudget, monthlyTokens, rationale: words }) {
      await lockCompany(change);
      const budget = (await readBudgets(change, agentId)).agents.find((agent) => agent.id === agentId);
      if (!budget || budget.status === 'fired') throw notFound('agent')();
      if (agentId !== change.actor.id && !(await isBelow(change, agentId, change.actor.id)))
        throw new Refusal('forbidden', 'An agent may ask only for itself and for those below it.');
      if (budget.standing !== 'staff') throw new Refusal('conflict', `${budget.name} is not yet hired.`);
      const raise = raiseTo(budget, { dollars: monthlyBudget, tokens: monthlyTokens });
      return askBoard(change, {
        kind: RAISE,
        subjectId: agentId,
        summary: describeRaise(budget, raise),
        terms: z.encode(raiseSchema, raise),
        rationale: words,
      });
    },
  }),
];
