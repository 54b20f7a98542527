import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineQuery } from '../actions/action.ts';
import { id } from '../actions/fields.ts';
import { notFound } from '../actions/lookup.ts';
import { can } from '../actions/permissions.ts';
import { briefingSchema, composeBriefing } from './briefing.ts';

export const readBriefing = defineQuery({
  name: 'runs.readBriefing',
  summary: 'Read what a run was told. An agent may read only its own',
  route: 'GET /runs/:id/briefing',
  access: can.read,
  input: z.strictObject({ id }),
  output: briefingSchema,
  async handler({ core, db, companyId, actor: caller }, input) {
    const { instructions, situation, status, wakes, ticketId, ...agent } = await db
      .selectFrom('runs')
      .innerJoin('agents', 'agents.id', 'runs.agentId')
      .leftJoin('runBriefings', 'runBriefings.runId', 'runs.id')
      .select(['instructions', 'situation', 'runs.status', 'wakes', 'runs.ticketId'])
      .select(['agents.id', 'name', 'role', 'standing', 'goalId', 'depth'])
      .where('runs.id', '=', input.id)
      .where('runs.companyId', '=', companyId)
      .executeTakeFirstOrThrow(notFound('run'));
    if (caller.kind === 'agent' && caller.id !== agent.id) {
      throw new Refusal('forbidden', 'An agent may read only the briefings of its own runs.');
    }
    if (instructions !== null && situation !== null) return { instructions, situation };
    if (status !== 'running') throw new Refusal('not_found', 'No briefing is kept for this run.');
    const actor = { kind: 'agent', ...agent, companyId, runId: input.id } as const;
    return composeBriefing(core, { actor, wakes, ticketId });
  },
});
