import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineHandoff } from '../actions/action.ts';
import type { PersonActor } from '../actions/actor.ts';
import { makeChange, type Change } from '../actions/change.ts';
import { cashInput, clientId, id, name, requiredText } from '../actions/fields.ts';
import { onlyOnce } from '../actions/idempotency.ts';
import { invalidField } from '../actions/validate.ts';
import { agentSchema, newAgentSchema } from '../agents/agent.ts';
import { hireAgent } from '../agents/staff.ts';
import { INSTANCE_CHAIN } from '../audit/chain.ts';
import { createCompany } from '../companies/company.ts';
import { findPriceByName, type ModelName } from '../meter/models.ts';
import { setPrice, tokenRate } from '../meter/price-actions.ts';
import { providerSettings, putProvider } from '../meter/provider-actions.ts';
import { wake } from '../wakes/wake.ts';
import { CEO_JOB } from './ceo-job.ts';

const NAME = 'companies.startFromMission';

const priceSchema = z.strictObject({ input: tokenRate, output: tokenRate });

const missionSchema = z.strictObject({
  name,
  mission: requiredText(4_000),
  provider: providerSettings.partial({ name: true }).describe('Named after its kind, unless it has a name.'),
  model: requiredText(200),
  price: priceSchema.optional().describe('Dollars for a million tokens, for a model with no known price.'),
  monthlyBudget: cashInput
    .refine((cap) => cap > 0, 'must be above 0')
    .prefault('50')
    .describe("The company's cap. The CEO's own is half of it."),
  clientId: clientId.optional(),
});
type Mission = z.output<typeof missionSchema>;

const startedSchema = z.object({ companyId: id, ceoId: id });

async function addModel(
  change: Change<PersonActor>,
  { provider, model, price }: Mission,
): Promise<ModelName> {
  const added = await putProvider(change, { ...provider, name: provider.name ?? provider.kind }).catch(
    (error: unknown) => {
      throw error instanceof Refusal ? new Refusal(error.code, `provider.${error.message}`) : error;
    },
  );
  const chosen = { provider: added.name, model };
  if (price) {
    await setPrice(change, { ...chosen, ...price });
    const data = { ...chosen, ...z.encode(priceSchema, price) };
    change.record('prices.set', { subject: `price:${added.name}/${model}`, data });
  } else if (!(await findPriceByName(change, chosen))) {
    throw invalidField('price', `is required, because "${model}" has no known price`);
  }
  return chosen;
}

async function start(
  onInstance: Change<PersonActor>,
  input: Mission,
): Promise<z.output<typeof startedSchema>> {
  const { mission, monthlyBudget } = input;
  const company = await createCompany(onInstance, { name: input.name, mission, strategy: '', monthlyBudget });
  onInstance.record(NAME, { subject: `company:${company.id}`, data: { name: input.name } });
  const change = onInstance.within(company.id);
  const post = newAgentSchema.parse({
    name: 'CEO',
    role: 'ceo',
    title: 'Chief executive',
    jobDescription: CEO_JOB,
    runtime: { kind: 'model', ...(await addModel(change, input)) },
    heartbeats: [{ name: 'Daily review', cron: '0 8 * * *' }],
  });
  const ceo = await hireAgent(change, { ...post, monthlyBudget: Math.ceil(monthlyBudget / 2) });
  change.record('agents.create', { subject: `agent:${ceo.id}`, data: z.encode(agentSchema, ceo) });
  await wake(change, { id: ceo.id }, [{ reason: 'founded', cause: `person:${change.actor.id}` }]);
  return { companyId: company.id, ceoId: ceo.id };
}

// Not a command, whose input would be audited with the key in it.
export const startFromMission = defineHandoff({
  name: NAME,
  summary:
    'Create a company with a model provider and a CEO, who starts on the mission: all of it, or nothing',
  route: 'POST /missions',
  creates: true,
  access: 'operator',
  input: missionSchema,
  output: startedSchema,
  handler: ({ core, actor }, input) =>
    makeChange(core, INSTANCE_CHAIN, actor, (change) => {
      const work = (): ReturnType<typeof start> => start(change, input);
      if (input.clientId === undefined) return work();
      return onlyOnce(
        change,
        { name: NAME, output: startedSchema },
        { ...input, clientId: input.clientId },
        work,
      );
    }),
});
