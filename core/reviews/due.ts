import { sql } from 'kysely';
import { z } from 'zod';
import type { Context } from '../actions/action.ts';
import { id } from '../actions/fields.ts';
import { agentSchema } from '../agents/agent.ts';
import { readAgent } from '../agents/staff.ts';
import { describeComparison } from './comparison.ts';
import { decidingMeasures, findingsOf, groundsIn } from './review.ts';
import { selectSuccessions, successionStatus, withComparison } from './succession.ts';
import { describeFindings } from './wording.ts';

const DAY_MS = 86_400_000;
const SHADOW_DAYS_MAX = 90;
/** After a review that found a case, or the end of a shadow, so that a manager is not sent round in circles. */
const REST_DAYS = 14;

export const stepSchema = z
  .object({
    step: z.enum(['review', 'swap', 'end']),
    agent: agentSchema,
    successionId: id.nullable(),
    measures: z.array(z.string()).describe('Where the agent fell short.'),
    evidence: z.string(),
  })
  .meta({ id: 'ReviewStep' });

export type Step = z.output<typeof stepSchema>;

/** The staff that the caller answers for. */
async function staffUnder({ db, companyId, actor }: Context): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    with recursive staff as (
      select id, reports_to from agents where company_id = ${companyId} and standing = 'staff' and status <> 'fired'
    ), below (id) as (
      select id from staff where ${actor.kind === 'person'} or reports_to = ${actor.id}
      union
      select staff.id from staff join below on reports_to = below.id
    )
    select id from below
  `.execute(db);
  return rows.map((row) => row.id);
}

async function shadowSteps(context: Context, staff: readonly string[]): Promise<Step[]> {
  const steps: Step[] = [];
  for (const stored of await selectSuccessions(context).where(successionStatus, '=', 'shadow').execute()) {
    if (stored.approvalId !== null || !staff.includes(stored.incumbentId)) continue;
    const { comparison, grounds } = await withComparison(context, stored);
    const { verdict } = comparison!;
    const agent = await readAgent(context, stored.incumbentId);
    const about = { agent, successionId: stored.id, measures: grounds.map(({ measure }) => measure) };
    const outdated = await context.core.registry.roles
      .get(agent.role)
      ?.succession?.whyOutdated(context, stored.successorId);
    if (outdated !== undefined) {
      steps.push({ ...about, step: 'end', evidence: outdated });
      continue;
    }
    const isStale = Date.now() - stored.createdAt.getTime() > SHADOW_DAYS_MAX * DAY_MS;
    if (verdict !== 'better' && verdict !== 'worse' && !isStale) continue;
    const outcome =
      verdict === 'better' || verdict === 'worse' ? verdict : `no better in ${SHADOW_DAYS_MAX} days`;
    steps.push({
      step: verdict === 'better' ? 'swap' : 'end',
      ...about,
      evidence: `The successor has done ${outcome}. ${describeComparison(comparison!)}`,
    });
  }
  return steps;
}

async function reviewSteps(context: Context, staff: readonly string[]): Promise<Step[]> {
  const rested = new Date(Date.now() - REST_DAYS * DAY_MS);
  const { rows } = await sql<{ id: string }>`
    select id from agents a
    where id = any(${staff})
      and not exists (
        select from reviews
        where agent_id = a.id and verdict = 'below' and author ->> 'id' = ${context.actor.id} and created_at > ${rested}
      )
      and not exists (
        select from agents s left join firings f on f.agent_id = s.id
        where (s.company_id, s.succeeds_id) = (a.company_id, a.id)
          and ((s.standing = 'shadow' and s.status <> 'fired') or f.created_at > ${rested})
      )
    order by id
  `.execute(context.db);
  const steps: Step[] = [];
  for (const { id: agentId } of rows) {
    const agent = await readAgent(context, agentId);
    const grounds = groundsIn(await findingsOf(context, agent, decidingMeasures(context)));
    if (grounds.length === 0) continue;
    const measures = grounds.map(({ measure }) => measure);
    steps.push({ step: 'review', agent, successionId: null, measures, evidence: describeFindings(grounds) });
  }
  return steps;
}

/** What the records call on a manager to do about those below it. */
export async function dueSteps(context: Context): Promise<Step[]> {
  const staff = await staffUnder(context);
  if (staff.length === 0) return [];
  return [...(await shadowSteps(context, staff)), ...(await reviewSteps(context, staff))];
}
