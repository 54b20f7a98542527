import { z } from 'zod';
import type { Agent } from '../agents/agent.ts';
import { judgeContest, verdicts } from './judge.ts';
import type { Records } from './measure.ts';
import { decidingMeasures, judgedFields, measuredFields, type Finding } from './review.ts';
import { describeEstimate } from './wording.ts';

export const comparisonSchema = z
  .object({
    verdict: z.enum(verdicts).describe('Of the successor. Only `better` allows a swap.'),
    measures: z.array(
      z.object({
        ...measuredFields,
        ...judgedFields,
        value: measuredFields.value.describe("The successor's less the incumbent's."),
        incumbent: z.number().nullable(),
        successor: z.number().nullable(),
      }),
    ),
  })
  .meta({ id: 'Comparison' });

export type Comparison = z.output<typeof comparisonSchema>;

/** What the successor did under an earlier job description is no evidence for this one. */
async function startOf({ db }: Records, successor: Agent): Promise<Date> {
  const rewritten = await db
    .selectFrom('documentVersions')
    .select('createdAt')
    .where('subjectId', '=', successor.id)
    .orderBy('version', 'desc')
    .limit(1)
    .executeTakeFirst();
  return rewritten?.createdAt ?? successor.createdAt;
}

/** The successor must be better where the incumbent fell short, and worse nowhere. */
export async function compare(
  records: Records,
  incumbent: Agent,
  successor: Agent,
  grounds: readonly Finding[],
): Promise<Comparison> {
  const since = await startOf(records, successor);
  const measures: Comparison['measures'] = [];
  for (const measure of decidingMeasures(records)) {
    const before = await measure.observe(records, incumbent, since);
    const after = await measure.observe(records, successor, since);
    if (!before) continue;
    const { name, label, unit, scale } = measure;
    const contest = judgeContest(before.observations, after?.observations ?? [], scale);
    measures.push({
      measure: name,
      label,
      unit,
      eventsMin: scale.eventsMin,
      eventNoun: scale.eventNoun,
      ...contest,
    });
  }
  if (measures.some(({ verdict }) => verdict === 'worse')) return { verdict: 'worse', measures };
  const atIssue = measures.filter((each) => grounds.some(({ measure }) => measure === each.measure));
  const verdict = (['better', 'unclear'] as const).find((one) =>
    atIssue.some((each) => each.verdict === one),
  );
  return { verdict: verdict ?? 'too_early', measures };
}

export function describeComparison({ measures }: Comparison): string {
  return measures
    .map((each) => `${each.label}, successor less incumbent: ${describeEstimate(each.value, each)}.`)
    .join(' ');
}
