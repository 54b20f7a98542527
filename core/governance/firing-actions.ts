import { z } from 'zod';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { actorRefSchema } from '../actions/actor.ts';
import { id, requiredText, time } from '../actions/fields.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { can } from '../actions/permissions.ts';
import { agentSchema } from '../agents/agent.ts';
import { readAgent, readUnfiredAgent } from '../agents/staff.ts';
import { lockCompany } from '../companies/company.ts';
import { removeFromPost } from './firing.ts';
import { reinstateAgent } from './reinstate.ts';

const firingSchema = z
  .object({
    id,
    agentId: id,
    successorId: id.nullable(),
    reason: z.string(),
    firedBy: actorRefSchema,
    createdAt: time,
    undoneAt: time.nullable(),
  })
  .meta({ id: 'Firing' });

export const firingActions = [
  defineCommand({
    name: 'agents.fire',
    summary: 'Fire an agent. Its manager takes its reports and tickets, and its history stays',
    route: 'POST /agents/:id/fire',
    access: can.manage,
    subject: 'agent',
    input: z.strictObject({ id, reason: requiredText(2_000) }),
    output: agentSchema,
    async handler(change, { id: agentId, reason }) {
      await lockCompany(change);
      await removeFromPost(change, await readUnfiredAgent(change, agentId), null, { reason });
      return readAgent(change, agentId);
    },
  }),
  defineCommand({
    name: 'agents.reinstate',
    summary: 'Undo a firing. A successor that took the post is fired in its turn',
    route: 'POST /agents/:id/reinstate',
    access: can.manage,
    subject: 'agent',
    input: z.strictObject({ id }),
    output: agentSchema,
    async handler(change, agent) {
      await lockCompany(change);
      await reinstateAgent(change, agent.id);
      return readAgent(change, agent.id);
    },
  }),
  defineQuery({
    name: 'firings.list',
    summary: 'List who was fired, by whom and why',
    route: 'GET /firings',
    access: can.read,
    input: z.strictObject({ ...paging, agentId: id.optional() }),
    output: pageOf(firingSchema),
    handler: ({ db, companyId }, { agentId, ...page }) =>
      readPage(
        db
          .selectFrom('firings')
          .select(['id', 'agentId', 'successorId', 'reason', 'firedBy', 'createdAt', 'undoneAt'])
          .where((row) => row.and({ companyId, agentId })),
        page,
      ),
  }),
];
