import { Refusal } from '#base/errors.ts';
import type { AgentActor } from '#core/actions/actor.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { readAgent } from '#core/agents/staff.ts';
import { readDesk } from '../desks/desk.ts';
import { builtInNames } from './edition.ts';
import { findEnrolled, type Enrolled } from './roster.ts';

const SLUG_LENGTH_MAX = 40;

/** The end of an id is its random part. */
export const versionOf = (agent: { id: string }): string => agent.id.slice(-8);

/** Whose strategy an agent's own forecasts go to: in shadow, that of the agent whose post it may take. */
export async function holderFor(company: InCompany, agent: AgentActor): Promise<string> {
  if (agent.standing !== 'shadow') return agent.id;
  return (await readAgent(company, agent.id)).succeedsId ?? agent.id;
}

/** The strategy that an agent forecasts under when it names none. A new one is named after the agent. */
export async function ownStrategyName(company: InCompany, agent: AgentActor): Promise<string> {
  const agentId = await holderFor(company, agent);
  const held = await company.db
    .selectFrom('strategies')
    .select('name')
    .where((row) => row.and({ companyId: company.companyId, agentId }))
    .orderBy('seq')
    .executeTakeFirst();
  if (held) return held.name;

  const words = (await readAgent(company, agentId)).name.toLowerCase().match(/[a-z0-9]+/g) ?? ['agent'];
  const slug = words.join('-').slice(0, SLUG_LENGTH_MAX);
  const isTaken =
    builtInNames.includes(slug) ||
    (await findEnrolled(company, slug)) !== undefined ||
    (await readDesk(company)).strategies.some(({ name }) => name === slug);
  return isTaken ? `${slug}-${versionOf({ id: agentId })}` : slug;
}

/** Keeps an agent off the record and the capital of an external strategy that is someone else's. */
export async function requireOwn(company: InCompany, agent: AgentActor, strategy: Enrolled): Promise<void> {
  if (strategy.agentId === (await holderFor(company, agent))) return;
  if (strategy.agentId === null && agent.standing === 'staff') {
    // An operator's own program may be the model that a person gave the capital to.
    const { kind } = (await readAgent(company, agent.id)).runtime;
    if (kind === 'process' || kind === 'http') return;
  }
  throw new Refusal(
    'conflict',
    `strategy: "${strategy.name}" is someone else's. Leave it out to forecast under your own name.`,
  );
}
