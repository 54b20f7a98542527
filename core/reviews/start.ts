import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import { defineCommand } from '../actions/action.ts';
import { refOf } from '../actions/actor.ts';
import { clientId, id, requiredText } from '../actions/fields.ts';
import type { InCompany } from '../actions/lookup.ts';
import { can } from '../actions/permissions.ts';
import { invalidField } from '../actions/validate.ts';
import type { Agent } from '../agents/agent.ts';
import { readUnfiredAgent } from '../agents/staff.ts';
import { lockCompany } from '../companies/company.ts';
import { createCandidate } from '../governance/candidates.ts';
import { wake } from '../wakes/wake.ts';
import { requireAuthority, writeReview } from './review.ts';
import { parametersSchema, readSuccession, successionSchema } from './succession.ts';
import { describeFindings } from './wording.ts';

const STEM_LENGTH_MAX = 190;

const startSchema = z.strictObject({
  agentId: id,
  diagnosis: requiredText(4_000).describe('What went wrong, and why the change should mend it.'),
  jobDescription: requiredText(100_000).optional().describe("The successor's, whole."),
  parameters: parametersSchema.default({}).describe('For a built-in agent: by strategy, those that change.'),
  clientId: clientId.optional(),
});

/** A successor that is the same as its incumbent could only win by luck. */
function requireDifference(
  incumbent: Agent,
  { jobDescription, parameters }: z.output<typeof startSchema>,
): void {
  const isTuned = Object.keys(parameters).length > 0;
  if (incumbent.runtime.kind === 'builtin') {
    if (!isTuned) throw invalidField('parameters', 'is required, as built-in code reads no job description');
  } else if (isTuned) {
    throw invalidField('parameters', 'is only for a built-in agent');
  } else if (jobDescription === undefined || jobDescription.trim() === incumbent.jobDescription.trim()) {
    throw invalidField('jobDescription', `must differ from that of ${incumbent.name}`);
  }
}

/** "Quant" is followed by "Quant 2", and that by "Quant 3". */
async function nextName({ db, companyId }: InCompany, { name }: Agent): Promise<string> {
  const agents = await db.selectFrom('agents').select('name').where('companyId', '=', companyId).execute();
  const taken = new Set(agents.map((agent) => agent.name));
  const stem = name.replace(/ \d+$/, '').slice(0, STEM_LENGTH_MAX).toWellFormed();
  let number = 2;
  while (taken.has(`${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}

export const startSuccession = defineCommand({
  name: 'successions.start',
  summary: 'Run a changed copy of an agent in shadow beside it. Refused unless its review is `below`',
  route: 'POST /successions',
  creates: true,
  tool: true,
  access: can.leadStaff,
  subject: 'succession',
  input: startSchema,
  output: successionSchema,
  async handler(change, input) {
    const { db, companyId, actor } = change;
    const { diagnosis, jobDescription, parameters } = input;
    await lockCompany(change);
    const incumbent = await readUnfiredAgent(change, input.agentId);
    await requireAuthority(change, incumbent);
    requireDifference(incumbent, input);
    const review = await writeReview(change, incumbent);
    if (review.verdict !== 'below') {
      const evidence = describeFindings(review.findings);
      throw new Refusal('conflict', `The records do not support replacing ${incumbent.name}. ${evidence}`);
    }
    change.record('reviews.create', { subject: `review:${review.id}`, data: { agentId: incumbent.id } });

    const successor = await createCandidate(change, {
      standing: 'shadow',
      sponsorId: actor.kind === 'agent' ? actor.id : null,
      succeedsId: incumbent.id,
      agent: { name: await nextName(change, incumbent), jobDescription },
      reason: diagnosis,
    });
    if (incumbent.runtime.kind === 'builtin') {
      const part = change.core.registry.roles.get(incumbent.role)?.succession;
      if (!part) throw invalidField('parameters', `the role "${incumbent.role}" has none`);
      await part.tune(change, successor, parameters);
    }
    const pair = { incumbentId: incumbent.id, successorId: successor.id };
    const json = { parameters: JSON.stringify(parameters), author: JSON.stringify(refOf(actor)) };
    const stored = { id: newId(), companyId, reviewId: review.id, diagnosis, ...pair, ...json };
    await db.insertInto('successions').values(stored).execute();
    // Both start from the same moment, since only what both have done is compared.
    for (const agent of [incumbent, successor])
      await wake(change, { id: agent.id }, [{ reason: 'shadow', cause: `succession:${stored.id}` }]);
    return readSuccession(change, stored.id);
  },
});
