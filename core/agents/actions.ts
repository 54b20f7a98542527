import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { clientId, id } from '../actions/fields.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { can } from '../actions/permissions.ts';
import { enforceBudgets } from '../budgets/enforce.ts';
import { agentSpend } from '../budgets/spend.ts';
import { lockCompany } from '../companies/company.ts';
import { checkModel } from '../meter/models.ts';
import { checkReleased } from '../templates/holds.ts';
import { wake } from '../wakes/wake.ts';
import { agentFields, agentSchema, newAgentSchema } from './agent.ts';
import { hireAgent, pauseAgent, readAgent, readUnfiredAgent, resumeAgent, updateAgent } from './staff.ts';

const oneAgent = z.strictObject({ id });

export const agentActions = [
  defineQuery({
    name: 'agents.list',
    summary: "List the company's agents",
    route: 'GET /agents',
    access: can.read,
    input: z.strictObject(paging),
    output: pageOf(agentSchema),
    handler: ({ db, companyId }, page) =>
      readPage(
        db.selectFrom('agents').selectAll().select(agentSpend).where('companyId', '=', companyId),
        page,
      ),
  }),
  defineQuery({
    name: 'agents.get',
    summary: 'Read one agent',
    route: 'GET /agents/:id',
    access: can.read,
    input: oneAgent,
    output: agentSchema,
    handler: (context, agent) => readAgent(context, agent.id),
  }),
  defineCommand({
    name: 'agents.create',
    summary: 'Add an agent',
    route: 'POST /agents',
    creates: true,
    access: can.manage,
    subject: 'agent',
    input: newAgentSchema.extend({ clientId: clientId.optional() }),
    output: agentSchema,
    async handler(change, { clientId: _clientId, ...agent }) {
      await lockCompany(change);
      const hired = await hireAgent(change, agent);
      await enforceBudgets(change);
      return readAgent(change, hired.id);
    },
  }),
  defineCommand({
    name: 'agents.update',
    summary: "Change an agent's job, manager, runtime, heartbeats or budget",
    route: 'PATCH /agents/:id',
    access: can.manage,
    subject: 'agent',
    input: z.strictObject(agentFields).partial().extend({ id }),
    output: agentSchema,
    async handler(change, { id: agentId, ...changes }) {
      await lockCompany(change);
      await updateAgent(change, agentId, changes);
      await enforceBudgets(change);
      return readAgent(change, agentId);
    },
  }),
  defineCommand({
    name: 'agents.wake',
    summary: 'Run an agent now, with or without work',
    route: 'POST /agents/:id/wake',
    access: can.steerAgents,
    subject: 'agent',
    input: oneAgent,
    output: z.object({ id }),
    async handler(change, agent) {
      if ((await wake(change, agent, [{ reason: 'manual', cause: `person:${change.actor.id}` }])) > 0)
        return agent;
      const { name, status, pausedFor } = await readAgent(change, agent.id);
      throw new Refusal(
        'conflict',
        `${name} is ${status}${pausedFor === 'budget' ? ' because a budget is spent' : ''}.`,
      );
    },
  }),
  defineCommand({
    name: 'agents.pause',
    summary: 'Pause an agent, and end its run',
    route: 'POST /agents/:id/pause',
    access: can.steerAgents,
    subject: 'agent',
    input: oneAgent,
    output: agentSchema,
    async handler(change, agent) {
      await lockCompany(change);
      await pauseAgent(change, (await readUnfiredAgent(change, agent.id)).id, 'person');
      return readAgent(change, agent.id);
    },
  }),
  defineCommand({
    name: 'agents.resume',
    summary: 'Let a paused agent work again',
    route: 'POST /agents/:id/resume',
    access: can.steerAgents,
    subject: 'agent',
    input: oneAgent,
    output: agentSchema,
    async handler(change, agent) {
      await lockCompany(change);
      const before = await readUnfiredAgent(change, agent.id);
      if (before.status === 'paused') {
        await checkReleased(change, before);
        await checkModel(change, before.runtime);
        await resumeAgent(change, agent.id);
      }
      await enforceBudgets(change);
      const resumed = await readAgent(change, agent.id);
      if (resumed.status === 'active') return resumed;
      throw new Refusal(
        'conflict',
        `${resumed.name} cannot resume until its budget, or the company's, is raised.`,
      );
    },
  }),
];
