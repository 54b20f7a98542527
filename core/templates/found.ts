import { z } from 'zod';
import type { PersonActor } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import { invalidField } from '../actions/validate.ts';
import { agentSchema, type Agent } from '../agents/agent.ts';
import { isLocal, type Runtime } from '../agents/runtime.ts';
import { hireAgent } from '../agents/staff.ts';
import { copyChannels } from '../alerts/channels.ts';
import { createCompany, newCompanySchema } from '../companies/company.ts';
import { createGoal, goalSchema } from '../goals/goal.ts';
import { copyProviders } from '../meter/copy.ts';
import { modelOf } from '../meter/models.ts';
import { importSkills } from '../skills/in-templates.ts';
import { giveSkills } from '../skills/library.ts';
import { insertComment } from '../tickets/comment.ts';
import { callAssignee } from '../tickets/queue.ts';
import { insertTicket, isQueued } from '../tickets/ticket.ts';
import { copyAgentHolds } from './holds.ts';
import { withKnowledge } from './knowledge.ts';
import { fieldsOf, type Template } from './template.ts';
import { createTree, idFor } from './tree.ts';

type Ids = ReadonlyMap<string | undefined, string>;

interface Founding {
  readonly paused?: boolean;
  /** The company that the template was just made from, whose model providers, alert channels and pauses come along. */
  readonly from?: string | undefined;
  /** The operator has read its commands and addresses. */
  readonly isApproved?: boolean;
}

export interface Founded {
  /** The same change, carried on inside the new company. */
  readonly change: Change<PersonActor>;
  readonly warnings: string[];
  /** Those that run a program or call an address. */
  readonly reaching: Agent[];
}

/** How a runtime reaches beyond Vigil, if it does. */
export function reachOf(runtime: Runtime): string | undefined {
  if (runtime.kind === 'http')
    return `sends its work to ${runtime.url}${runtime.ownNetwork ? ', which may be on your own network' : ''}`;
  if (!isLocal(runtime)) return undefined;
  const command = [runtime.command ?? runtime.kind, ...('args' in runtime ? runtime.args : [])];
  return `runs the command ${JSON.stringify(command)}${runtime.network ? ' with the network' : ''}`;
}

function setGoals(change: Change, { goals }: Template): Promise<Ids> {
  return createTree('goals', goals, 'parent', async ({ title, description, target }, parentId) => {
    const goal = await createGoal(change, { title, description, target, parentId });
    change.record('goals.create', {
      subject: `goal:${goal.id}`,
      data: z.encode(goalSchema, { ...goal, progress: null }),
    });
    return goal.id;
  });
}

async function namesPausedByPeople({ db }: Change, companyId: string): Promise<string[]> {
  const paused = await db
    .selectFrom('agents')
    .select('name')
    .where((row) => row.and({ companyId, status: 'paused', pausedFor: 'person' }))
    .execute();
  return paused.map(({ name }) => name);
}

async function hireStaff(
  { change, warnings, reaching }: Founded,
  template: Template,
  goalIds: Ids,
  founding: Founding,
): Promise<Ids> {
  const skillNames = await importSkills(change, template.skills);
  const wasPaused = founding.from === undefined ? [] : await namesPausedByPeople(change, founding.from);
  return createTree(
    'agents',
    template.agents,
    'reportsTo',
    async ({ key: _key, goal, skills, ...fields }, reportsTo) => {
      const goalId = idFor(goalIds, 'goals', 'goal', goal);
      const missing = skills.find((each) => !skillNames.includes(each));
      if (missing) throw invalidField('skills', `the template has no skill named ${missing}`);
      const reach = reachOf(fields.runtime);
      // No template holds a key.
      const provider = founding.from === undefined ? modelOf(fields.runtime)?.provider : undefined;
      const needs = [
        !founding.isApproved && reach,
        provider && `needs a model provider named ${JSON.stringify(provider)}`,
        wasPaused.includes(fields.name) && 'was paused',
      ].filter(Boolean);
      if (needs.length > 0)
        warnings.push(`${fields.name} ${needs.join(', ')}, and stays paused until you resume it.`);

      const agent = await hireAgent(
        change,
        { ...fields, reportsTo, goalId },
        founding.paused || needs.length > 0,
      );
      await giveSkills(change, [agent.id], skills);
      change.record('agents.create', { subject: `agent:${agent.id}`, data: z.encode(agentSchema, agent) });
      if (reach) reaching.push(agent);
      return agent.id;
    },
  );
}

async function openTickets(
  change: Change,
  { tickets = [] }: Template,
  goalIds: Ids,
  agentIds: Ids,
): Promise<void> {
  await createTree(
    'tickets',
    tickets,
    'parent',
    async ({ title, body, status, needsReview, comments, ...keys }, parentId) => {
      const assigneeId = idFor(agentIds, 'agents', 'assignee', keys.assignee);
      const fields = {
        title,
        body,
        status,
        needsReview,
        parentId,
        assigneeId,
        goalId: idFor(goalIds, 'goals', 'goal', keys.goal),
      };
      const ticket = await insertTicket(change, fields);
      change.record('tickets.create', { subject: `ticket:${ticket.id}`, data: { ...fields, comments } });
      for (const comment of comments) await insertComment(change, ticket.id, comment);
      if (isQueued(status)) await callAssignee(change, ticket, 'assigned');
      return ticket.id;
    },
  );
}

/** Makes the core's part of a company. The caller sets up its sections. */
export async function createFromTemplate(
  onInstance: Change<PersonActor>,
  given: Template,
  founding: Founding,
): Promise<Founded> {
  const template = withKnowledge(given);
  const company = await createCompany(onInstance, fieldsOf(newCompanySchema, template));
  const change = onInstance.within(company.id);
  if (founding.from !== undefined) {
    await copyProviders(change, founding.from);
    await copyChannels(change, founding.from);
  }
  const founded = { change, warnings: [], reaching: [] };
  const goalIds = await setGoals(change, template);
  await openTickets(change, template, goalIds, await hireStaff(founded, template, goalIds, founding));
  if (founding.from !== undefined) await copyAgentHolds(change, founding.from, founded.reaching);
  return founded;
}
