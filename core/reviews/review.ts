import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import type { Context } from '../actions/action.ts';
import { actorRefSchema, refOf } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import { id, time } from '../actions/fields.ts';
import type { Agent } from '../agents/agent.ts';
import { isBelow } from '../governance/org-chart.ts';
import { judge, verdicts } from './judge.ts';
import { units, type Records, type ReviewMeasure, type Sampled } from './measure.ts';

export const measuredFields = {
  measure: z.string(),
  label: z.string(),
  unit: z.enum(units),
  value: z.number().nullable(),
};

export const judgedFields = {
  verdict: z.enum(verdicts),
  interval: z
    .tuple([z.number(), z.number()])
    .readonly()
    .nullable()
    .describe('95%, however often it is read.'),
  events: z.int().describe('Independent ones.'),
  eventsMin: z.int(),
  eventNoun: z.string(),
};

export const findingSchema = z
  .object({
    ...measuredFields,
    detail: z.string(),
    test: z
      .object({
        ...judgedFields,
        standard: z.number(),
        decides: z.boolean().describe('Whether `worse` is grounds for replacement.'),
      })
      .nullable()
      .describe('Null for a figure that is not judged.'),
  })
  .meta({ id: 'Finding' });

export type Finding = z.output<typeof findingSchema>;

export const reviewSchema = z
  .object({
    id,
    agentId: id,
    verdict: z.enum(['too_early', 'no_case', 'below']).describe('Only `below` allows a successor.'),
    findings: z.array(findingSchema),
    author: actorRefSchema,
    createdAt: time,
  })
  .meta({ id: 'Review' });

export type Review = z.output<typeof reviewSchema>;

export function decidingMeasures({ core }: Records): Sampled[] {
  return [...core.registry.reviewMeasures.values()].filter(
    (measure): measure is Sampled => 'decides' in measure && measure.decides,
  );
}

async function findingOf(
  records: Records,
  agent: Agent,
  measure: ReviewMeasure,
): Promise<Finding | undefined> {
  const named = { measure: measure.name, label: measure.label, unit: measure.unit };
  if ('read' in measure) {
    const reading = await measure.read(records, agent);
    return reading && { ...named, ...reading, test: null };
  }
  const sample = await measure.observe(records, agent, new Date(0));
  if (!sample) return undefined;
  const { value, ...judged } = judge(sample.observations, measure.scale);
  const { standard, eventsMin, eventNoun } = measure.scale;
  const test = { ...judged, standard, eventsMin, eventNoun, decides: measure.decides };
  return { ...named, value, detail: sample.detail, test };
}

export async function findingsOf(
  records: Records,
  agent: Agent,
  measures: Iterable<ReviewMeasure>,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const measure of measures) {
    const finding = await findingOf(records, agent, measure);
    if (finding) findings.push(finding);
  }
  return findings;
}

export const groundsIn = (findings: readonly Finding[]): Finding[] =>
  findings.filter(({ test }) => test?.decides && test.verdict === 'worse');

function verdictOf(findings: readonly Finding[]): Review['verdict'] {
  if (groundsIn(findings).length > 0) return 'below';
  return findings.some(({ test }) => test?.decides && test.verdict !== 'too_early') ? 'no_case' : 'too_early';
}

/** An agent judges only those below it, so never itself. */
export async function requireAuthority(context: Context, agent: Agent): Promise<void> {
  const { actor } = context;
  if (actor.kind === 'person' || (await isBelow(context, agent.id, actor.id))) return;
  throw new Refusal('forbidden', `${agent.name} does not report to you.`);
}

export async function writeReview(change: Change, agent: Agent): Promise<Review> {
  const findings = await findingsOf(change, agent, change.core.registry.reviewMeasures.values());
  return change.db
    .insertInto('reviews')
    .values({
      id: newId(),
      companyId: change.companyId,
      agentId: agent.id,
      verdict: verdictOf(findings),
      findings: JSON.stringify(findings),
      author: JSON.stringify(refOf(change.actor)),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
}
