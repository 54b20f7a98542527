import type { Db } from '#base/database/database.ts';
import { Refusal } from '#base/errors.ts';
import type { AgentActor } from '../actions/actor.ts';
import type { InCompany } from '../actions/lookup.ts';
import { invalidField } from '../actions/validate.ts';
import type { Runtime } from '../agents/runtime.ts';
import { noUsage } from '../budgets/cost.ts';
import { listedPrice } from './price-table.ts';
import { costsMore, type Price } from './price.ts';
import { findProvider, readProvider, type Provider } from './providers.ts';

export interface ModelName {
  readonly provider: string;
  readonly model: string;
}

const free: Price = { rates: noUsage, tiers: [], source: 'table' };

/** The kinds of provider whose API a coding agent speaks. */
const kindsFor: Partial<Record<Runtime['kind'], readonly Provider['kind'][]>> = {
  'claude-code': ['anthropic'],
  codex: ['openai', 'openai-compatible'],
};

export function modelOf(runtime: Runtime): ModelName | undefined {
  if (runtime.kind === 'builtin' || runtime.provider === undefined || runtime.model === undefined)
    return undefined;
  return { provider: runtime.provider, model: runtime.model };
}

/** A run keeps the model of its first call, so a change of its agent's model does not break it off. */
export async function modelOfRun(db: Db, { id, runId }: AgentActor): Promise<ModelName | undefined> {
  const called = await db
    .selectFrom('costs')
    .select(['provider', 'model'])
    .where('runId', '=', runId)
    .where('model', 'is not', null)
    .$castTo<ModelName>()
    .unionAll(db.selectFrom('reservations').select(['provider', 'model']).where('runId', '=', runId))
    .limit(1)
    .executeTakeFirst();
  if (called) return called;
  const { runtime } = await db
    .selectFrom('agents')
    .select('runtime')
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  return modelOf(runtime);
}

async function findPrice(
  { db, companyId }: InCompany,
  provider: Provider,
  model: string,
): Promise<Price | undefined> {
  const own = await db
    .selectFrom('priceOverrides')
    .select(['input', 'cacheRead', 'cacheWrite', 'output'])
    .where((row) => row.and({ companyId, provider: provider.name, model }))
    .executeTakeFirst();
  if (!own) return listedPrice(provider, model);
  // Anthropic's rule, and only its API has such a cache.
  const cacheWriteHour = Math.max(own.cacheWrite, 2 * own.input);
  return { rates: { ...own, cacheWriteHour }, tiers: [], source: 'override' };
}

export async function findPriceByName(inCompany: InCompany, name: ModelName): Promise<Price | undefined> {
  const provider = await findProvider(inCompany, name.provider);
  return provider && findPrice(inCompany, provider, name.model);
}

const noPrice = ({ provider, model }: ModelName): string =>
  `"${model}" has no known price at ${provider}. An owner sets one in Settings, or with PUT /prices`;

export async function readPricedModel(
  inCompany: InCompany,
  name: ModelName,
): Promise<{ provider: Provider; price: Price }> {
  const provider = await readProvider(inCompany, name.provider);
  const price = await findPrice(inCompany, provider, name.model);
  if (!price) throw new Refusal('conflict', `The model ${noPrice(name)}.`);
  return { provider, price };
}

/** Refuses a runtime whose calls the meter would refuse. */
export async function checkModel(inCompany: InCompany, runtime: Runtime, field = 'runtime'): Promise<void> {
  if (runtime.kind === 'builtin' || (runtime.provider === undefined && runtime.model === undefined)) return;
  const name = modelOf(runtime);
  if (!name) throw invalidField(field, 'must name both a provider and a model, or neither');
  const provider = await findProvider(inCompany, name.provider);
  if (!provider)
    throw invalidField(`${field}.provider`, `"${name.provider}" is not one of this company's providers`);
  const kinds = kindsFor[runtime.kind];
  if (kinds && !kinds.includes(provider.kind))
    throw invalidField(`${field}.provider`, `must be of the kind ${kinds.join(' or ')} for ${runtime.kind}`);
  if (!(await findPrice(inCompany, provider, name.model)))
    throw invalidField(`${field}.model`, noPrice(name));
}

/** Whether any kind of token would cost more. An unknown price is dearer than any, and no model at all is free. */
export async function isDearer(inCompany: InCompany, from: Runtime, to: Runtime): Promise<boolean> {
  const [before, after] = [modelOf(from), modelOf(to)];
  if (!after) return false;
  const price = await findPriceByName(inCompany, after);
  return !price || costsMore(price, (before && (await findPriceByName(inCompany, before))) ?? free);
}
