import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import type { Change } from '../actions/change.ts';
import { agentSchema, type Agent, type NewAgent } from '../agents/agent.ts';
import type { Runtime } from '../agents/runtime.ts';
import { insertAgent, readUnfiredAgent } from '../agents/staff.ts';
import { enforceBudgets } from '../budgets/enforce.ts';
import { checkModel, isDearer } from '../meter/models.ts';
import { copySkills } from '../skills/library.ts';
import { checkAgent, checkReach } from './checks.ts';

const CANDIDATES_MAX = 10;

export type Candidacy = {
  /** Pays for its work. Null when a person asks. */
  readonly sponsorId: string | null;
  /** Kept with the first version of its job description. */
  readonly reason?: string;
} & (
  | { readonly standing: 'trial'; readonly agent: NewAgent }
  | {
      readonly standing: 'shadow';
      readonly succeedsId: string;
      /** Where it differs from the incumbent. */
      readonly agent: Partial<Omit<NewAgent, 'role'>>;
    }
);

function postOf(agent: Agent): NewAgent {
  const { name, role, title, jobDescription, reportsTo, goalId, runtime, heartbeats } = agent;
  const { timeoutSeconds, monthlyBudget, monthlyTokens } = agent;
  const limits = { timeoutSeconds, monthlyBudget, monthlyTokens };
  return { name, role, title, jobDescription, reportsTo, goalId, runtime, heartbeats, ...limits };
}

async function checkRoom({ db, companyId }: Change, incumbent: Agent | undefined): Promise<void> {
  const candidates = await db
    .selectFrom('agents')
    .select(['name', 'succeedsId'])
    .where('companyId', '=', companyId)
    .where('standing', '!=', 'staff')
    .where('status', '!=', 'fired')
    .execute();
  if (candidates.length >= CANDIDATES_MAX) {
    throw new Refusal('too_many', `A company may have ${CANDIDATES_MAX} candidates at once.`);
  }
  if (!incumbent) return;
  if (incumbent.standing !== 'staff') throw new Refusal('conflict', `${incumbent.name} is not yet hired.`);
  const rival = candidates.find(({ succeedsId }) => succeedsId === incumbent.id);
  if (rival) throw new Refusal('conflict', `${rival.name} already shadows ${incumbent.name}.`);
}

/** A dearer model needs a person, so an agent's candidate costs no more than it or the incumbent does. */
async function checkPrice(change: Change, runtime: Runtime, incumbent: Agent | undefined): Promise<void> {
  const { actor } = change;
  if (actor.kind !== 'agent') return;
  const approved = [await readUnfiredAgent(change, actor.id), ...(incumbent ? [incumbent] : [])];
  for (const agent of approved) if (!(await isDearer(change, agent.runtime, runtime))) return;
  const names = approved.map(({ name }) => name).join(' or ');
  throw new Refusal(
    'forbidden',
    `runtime.model: until it is hired, it may be no dearer than that of ${names}`,
  );
}

/**
 * Adds an agent that works but is not hired. No person has seen it yet, so it reaches no further than whoever
 * creates it may grant, or than its incumbent does. The caller holds the company's lock.
 */
export async function createCandidate(change: Change, candidacy: Candidacy): Promise<Agent> {
  const { standing, sponsorId, reason } = candidacy;
  const incumbent =
    candidacy.standing === 'shadow' ? await readUnfiredAgent(change, candidacy.succeedsId) : undefined;
  const given = Object.entries<unknown>(candidacy.agent).filter(([, value]) => value !== undefined);
  const agent = { ...(incumbent && postOf(incumbent)), ...Object.fromEntries(given) } as NewAgent;
  await checkRoom(change, incumbent);
  checkReach(change, agent.runtime, incumbent?.runtime);
  await checkModel(change, agent.runtime);
  await checkPrice(change, agent.runtime, incumbent);
  await checkAgent(change, agent);

  const placing = { standing, sponsorId, succeedsId: incumbent?.id ?? null };
  const candidate = await insertAgent(change, { ...agent, ...placing }, { reason });
  change.record('agents.create', {
    subject: `agent:${candidate.id}`,
    data: z.encode(agentSchema, candidate),
  });
  if (incumbent) await copySkills(change, incumbent.id, candidate.id);
  await enforceBudgets(change);
  return candidate;
}
