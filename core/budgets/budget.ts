import type { Tables } from '#base/database/database.ts';
import { describeCash } from '#base/money/index.ts';
import type { InCompany } from '../actions/lookup.ts';
import type { Agent } from '../agents/agent.ts';
import { agentSpend, agentTokens, companySpend, companyTokens } from './spend.ts';

export const units = ['dollars', 'tokens'] as const;
export type Unit = (typeof units)[number];

/** Dollars are in millionths. */
export interface Gauge {
  readonly cap: number | null;
  readonly spent: number;
}

/** A company's or an agent's, for this month. It has its owner's id. */
export interface Budget extends Record<Unit, Gauge> {
  readonly id: string;
  readonly owner: 'company' | 'agent';
  readonly name: string;
}

export interface AgentBudget extends Budget, Pick<Agent, 'status' | 'pausedFor' | 'standing'> {
  /** Who else pays, until the agent is hired. */
  readonly sponsorId: string | null;
  readonly model: string | undefined;
}

export interface Budgets {
  readonly company: Budget;
  readonly agents: readonly AgentBudget[];
}

interface Stored extends Pick<Agent, 'id' | 'name' | 'monthlyBudget' | 'monthlyTokens' | 'spent'> {
  readonly tokens: number;
}

function budgetFrom(owner: Budget['owner'], row: Stored): Budget {
  return {
    id: row.id,
    owner,
    name: row.name,
    dollars: { cap: row.monthlyBudget, spent: row.spent },
    tokens: { cap: row.monthlyTokens, spent: row.tokens },
  };
}

const sponsorOf = ({ standing, sponsorId }: Pick<Agent, 'standing' | 'sponsorId'>): string | null =>
  standing === 'staff' ? null : sponsorId;

/** Given an agent, it reads only the budgets that the agent spends from. */
export async function readBudgets({ db, companyId }: InCompany, agentId?: string): Promise<Budgets> {
  const caps = ['id', 'name', 'monthlyBudget', 'monthlyTokens'] as const;
  const company = await db
    .selectFrom('companies')
    .select([...caps, companySpend, companyTokens])
    .where('id', '=', companyId)
    .executeTakeFirstOrThrow();
  let agents = db
    .selectFrom('agents')
    .select([...caps, 'status', 'pausedFor', 'standing', 'sponsorId', 'runtime', agentSpend, agentTokens])
    .where('companyId', '=', companyId)
    .orderBy('id');
  if (agentId !== undefined) {
    const sponsor = db.selectFrom('agents').select('sponsorId').where('id', '=', agentId);
    agents = agents.where((row) => row('id', '=', agentId).or('id', '=', sponsor));
  }
  return {
    company: budgetFrom('company', company),
    agents: (await agents.execute()).map((agent) => ({
      ...budgetFrom('agent', agent),
      status: agent.status,
      pausedFor: agent.pausedFor,
      standing: agent.standing,
      sponsorId: sponsorOf(agent),
      model: 'model' in agent.runtime ? agent.runtime.model : undefined,
    })),
  };
}

/** Every budget that the agent's spend counts against. */
export function budgetsOver(agent: AgentBudget, { company, agents }: Budgets): Budget[] {
  const sponsor = agent.sponsorId === null ? [] : agents.filter(({ id }) => id === agent.sponsorId);
  return [agent, ...sponsor, company];
}

export type Reservation = Omit<Tables['reservations'], 'createdAt' | 'leaseUntil'>;

/** What the calls under way in a company hold of one of its budgets. */
export function reservedIn({ id }: Budget, unit: Unit, outstanding: readonly Reservation[]): number {
  return outstanding
    .filter(({ companyId, agentId, sponsorId }) => [companyId, agentId, sponsorId].includes(id))
    .reduce((sum, { amount, tokens }) => sum + (unit === 'dollars' ? amount : tokens), 0);
}

/** A cap of zero still lets an agent that costs nothing run. */
export const isSpent = ({ cap, spent }: Gauge): boolean => cap !== null && spent > 0 && spent >= cap;

/** From four fifths of the cap. */
export const isLow = ({ cap, spent }: Gauge): boolean =>
  cap !== null && spent > 0 && BigInt(spent) * 5n >= BigInt(cap) * 4n;

export const describeAmount = (unit: Unit, amount: number): string =>
  unit === 'dollars' ? describeCash(amount) : `${amount.toLocaleString('en-US')} tokens`;
