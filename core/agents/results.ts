import { sql } from 'kysely';
import { z } from 'zod';
import { defineQuery } from '../actions/action.ts';
import { id } from '../actions/fields.ts';
import { can } from '../actions/permissions.ts';
import { monthStart } from '../budgets/spend.ts';
import { readAgent } from './staff.ts';

export const getResults = defineQuery({
  name: 'agents.getResults',
  summary: "Count an agent's tickets, and what it has done in this calendar month by the audit trail",
  route: 'GET /agents/:id/results',
  access: can.read,
  input: z.strictObject({ id }),
  output: z.object({
    ticketsOpen: z.int(),
    ticketsDone: z.int(),
    actions: z.record(z.string(), z.int()).describe('By name, such as `forecasts.post`.'),
  }),
  async handler(context, input) {
    const agent = await readAgent(context, input.id);
    const { rows } = await sql<{
      ticketsOpen: number;
      ticketsDone: number;
      actions: Record<string, number>;
    }>`select
      count(*) filter (where status not in ('done', 'cancelled')) as tickets_open,
      count(*) filter (where status = 'done' and updated_at >= ${monthStart}) as tickets_done,
      (select coalesce(json_object_agg(action, count), '{}') from (
        select action, count(*) from audit_entries
        where chain_id = ${context.companyId} and actor_id = ${agent.id} and at >= ${monthStart} group by action
      ) done) as actions
      from tickets where assignee_id = ${agent.id}`.execute(context.db);
    return rows[0]!;
  },
});
