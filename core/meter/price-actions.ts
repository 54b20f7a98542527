import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { ONE } from '#base/money/index.ts';
import { defineCommand, defineQuery } from '../actions/action.ts';
import type { Change } from '../actions/change.ts';
import { cash, cashInput, requiredText } from '../actions/fields.ts';
import type { InCompany } from '../actions/lookup.ts';
import { can } from '../actions/permissions.ts';
import { enforceBudgets } from '../budgets/enforce.ts';
import { forgetShortfalls } from '../budgets/shortfalls.ts';
import { lockCompany } from '../companies/company.ts';
import { findPriceByName, modelOf, type ModelName } from './models.ts';
import { providerName } from './provider-actions.ts';
import { readProvider } from './providers.ts';

const OVERRIDES_MAX = 200;
const RATE_MAX = 10_000 * ONE;

const rates = { input: cash, cacheRead: cash, cacheWrite: cash, cacheWriteHour: cash, output: cash };

const priceSchema = z
  .object({
    provider: z.string(),
    model: z.string(),
    source: z.enum(['table', 'override']).nullable().describe('Null when it has no price, and is refused.'),
    rates: z.object(rates).nullable().describe('Dollars for a million tokens.'),
    tiers: z
      .array(z.object({ above: z.int(), ...rates }))
      .describe('For calls with more input tokens than `above`.'),
  })
  .meta({ id: 'ModelPrice' });

const modelName = z.strictObject({ provider: providerName, model: requiredText(200) });
export const tokenRate = cashInput.refine(
  (given) => given <= RATE_MAX,
  'must be at most 10000 dollars for a million tokens',
);

async function show(
  inCompany: InCompany,
  { provider, model }: ModelName,
): Promise<z.output<typeof priceSchema>> {
  const price = await findPriceByName(inCompany, { provider, model });
  return {
    provider,
    model,
    source: price?.source ?? null,
    rates: price?.rates ?? null,
    tiers: [...(price?.tiers ?? [])],
  };
}

function overriddenModels({ db, companyId }: InCompany): Promise<ModelName[]> {
  return db
    .selectFrom('priceOverrides')
    .select(['provider', 'model'])
    .where('companyId', '=', companyId)
    .execute();
}

async function modelsInUse({ db, companyId }: InCompany): Promise<ModelName[]> {
  const agents = await db
    .selectFrom('agents')
    .select('runtime')
    .where('companyId', '=', companyId)
    .where('status', '!=', 'fired')
    .execute();
  return agents.flatMap(({ runtime }) => modelOf(runtime) ?? []);
}

/** A call that did not fit at the old price may fit at the new one. */
async function clearOverride(change: Change, { provider, model }: ModelName): Promise<void> {
  const { db, companyId } = change;
  await lockCompany(change);
  await readProvider(change, provider);
  await db
    .deleteFrom('priceOverrides')
    .where((row) => row.and({ companyId, provider, model }))
    .execute();
  await forgetShortfalls(change, { model, unit: 'dollars' });
  await enforceBudgets(change);
}

const overrideSchema = modelName.extend({
  input: tokenRate,
  output: tokenRate,
  cacheRead: tokenRate.optional().describe('Left out, it is the input rate.'),
  cacheWrite: tokenRate
    .optional()
    .describe('Left out, it is the input rate, and a quarter more at Anthropic.'),
});

export async function setPrice(
  change: Change,
  { cacheRead, cacheWrite, ...price }: z.output<typeof overrideSchema>,
): Promise<z.output<typeof priceSchema>> {
  await clearOverride(change, price);
  if ((await overriddenModels(change)).length >= OVERRIDES_MAX)
    throw new Refusal('conflict', `A company may set ${OVERRIDES_MAX} prices.`);
  const { kind } = await readProvider(change, price.provider);
  await change.db
    .insertInto('priceOverrides')
    .values({
      ...price,
      companyId: change.companyId,
      cacheRead: cacheRead ?? price.input,
      cacheWrite: cacheWrite ?? price.input + (kind === 'anthropic' ? Math.ceil(price.input / 4) : 0),
    })
    .execute();
  return show(change, price);
}

const subject = ({ provider, model }: ModelName): string => `price:${provider}/${model}`;

export const priceActions = [
  defineQuery({
    name: 'prices.list',
    summary:
      "List the prices of the models that agents use and of those with a price of the company's own, or of one model",
    route: 'GET /prices',
    access: can.read,
    input: modelName
      .partial()
      .refine(
        (given) => (given.provider === undefined) === (given.model === undefined),
        'must name both a provider and a model, or neither',
      ),
    output: z.object({ items: z.array(priceSchema), nextCursor: z.null() }),
    async handler(context, { provider, model }) {
      const names =
        provider && model
          ? [{ provider, model }]
          : [...(await overriddenModels(context)), ...(await modelsInUse(context))];
      const distinct = new Map(names.map((name) => [subject(name), name]));
      const items = [];
      for (const key of [...distinct.keys()].toSorted()) items.push(await show(context, distinct.get(key)!));
      return { items, nextCursor: null };
    },
  }),
  defineCommand({
    name: 'prices.set',
    summary: "Set a model's price, in dollars for a million tokens, in place of the table's",
    route: 'PUT /prices',
    access: can.manage,
    subject,
    input: overrideSchema,
    output: priceSchema,
    handler: setPrice,
  }),
  defineCommand({
    name: 'prices.remove',
    summary: "Go back to the table's price for a model",
    route: 'DELETE /prices/:provider/:model',
    access: can.manage,
    subject,
    input: modelName,
    output: priceSchema,
    async handler(change, name) {
      await clearOverride(change, name);
      return show(change, name);
    },
  }),
];
