import { sql, type SelectQueryBuilder } from 'kysely';
import { z } from 'zod';
import type { Tables } from '#base/database/database.ts';
import { Refusal } from '#base/errors.ts';
import { actorRefSchema } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import { id, name, text, time } from '../actions/fields.ts';
import { notFound, type InCompany } from '../actions/lookup.ts';
import type { Agent } from '../agents/agent.ts';
import { readAgent } from '../agents/staff.ts';
import { compare, comparisonSchema } from './comparison.ts';
import type { Records } from './measure.ts';
import { findingSchema, groundsIn, type Finding } from './review.ts';

export const parametersSchema = z.record(name, z.record(name, z.union([z.number(), z.boolean(), text(500)])));
export type Parameters = z.output<typeof parametersSchema>;

/** What a successor was set up against has changed, so no swap can come of it. */
export class Outdated extends Refusal {
  constructor(message: string) {
    super('conflict', message);
  }
}

/** What a role adds to the replacement of one of its agents. `Role.onReplace` carries it out. */
export interface SuccessionPart {
  /** Has a built-in successor run on other parameters, or refuses them. */
  tune(change: Change, successor: Agent, parameters: Parameters): Promise<void>;
  /** Why the successor could no longer be swapped in, if it could not. */
  whyOutdated(company: InCompany, successorId: string): Promise<string | undefined>;
  /** What else a swap would change, for the board. If these sentences change, the request no longer holds. */
  effects(change: Change, incumbent: Agent, successor: Agent): Promise<string[]>;
}

export const successionSchema = z
  .object({
    id,
    incumbentId: id,
    successorId: id,
    status: z.enum(['shadow', 'ended', 'swapped', 'undone']),
    grounds: z.array(findingSchema).describe('Where the incumbent fell short, when the shadow began.'),
    diagnosis: z.string().describe("Its author's own words."),
    parameters: parametersSchema,
    comparison: comparisonSchema
      .nullable()
      .describe('As the records stand now. Null once the shadow is over.'),
    approvalId: id.nullable().describe('The request to swap that is waiting, or that was approved.'),
    author: actorRefSchema,
    createdAt: time,
  })
  .meta({ id: 'Succession' });

export type Succession = z.output<typeof successionSchema>;

type Stored = Omit<Succession, 'comparison' | 'grounds'> & { findings: Finding[] };

export const successionStatus = sql<Succession['status']>`(
  select case
    when standing = 'shadow' and status = 'fired' then 'ended'
    when standing = 'shadow' then 'shadow'
    when (
      select undone_at is null from firings f
      where (f.agent_id, f.successor_id) = (successions.incumbent_id, successions.successor_id)
      order by f.id desc limit 1
    ) then 'swapped'
    else 'undone'
  end from agents where id = successions.successor_id
)`;

export function selectSuccessions({
  db,
  companyId,
}: InCompany): SelectQueryBuilder<Tables, 'successions', Stored> {
  return db
    .selectFrom('successions')
    .selectAll()
    .select([
      successionStatus.as('status'),
      sql<Finding[]>`(select findings from reviews where id = review_id)`.as('findings'),
      sql<string | null>`(
        select id from approvals
        where (company_id, kind, subject_id) = (successions.company_id, 'swap', successor_id)
          and status in ('pending', 'approved')
        order by id desc limit 1
      )`.as('approvalId'),
    ])
    .where('companyId', '=', companyId);
}

export async function withComparison(records: Records, { findings, ...stored }: Stored): Promise<Succession> {
  const grounds = groundsIn(findings);
  if (stored.status !== 'shadow') return { ...stored, grounds, comparison: null };
  const incumbent = await readAgent(records, stored.incumbentId);
  const successor = await readAgent(records, stored.successorId);
  return { ...stored, grounds, comparison: await compare(records, incumbent, successor, grounds) };
}

export async function readSuccession(records: Records, successionId: string): Promise<Succession> {
  const stored = await selectSuccessions(records)
    .where('id', '=', successionId)
    .executeTakeFirstOrThrow(notFound('succession'));
  return withComparison(records, stored);
}
