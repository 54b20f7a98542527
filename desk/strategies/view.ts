import { sql } from 'kysely';
import { z } from 'zod';
import { cash, time } from '#core/actions/fields.ts';
import { notFound, type InCompany } from '#core/actions/lookup.ts';
import { mapPage, readPage, type Page } from '#core/actions/paging.ts';
import { limitInCash } from '#risk/index.ts';
import { executions } from '#strategies/trading/settings.ts';
import { readDesk } from '../desks/desk.ts';
import { parameterValue } from './manifest.ts';
import { strategyKinds } from './tables.ts';

export const paramsSchema = z.record(z.string(), parameterValue);

const declaredSchema = z.record(
  z.string(),
  z.object({
    default: parameterValue,
    about: z.string().optional(),
    min: z.number().optional(),
    max: z.number().optional(),
    integer: z.boolean().optional(),
    options: z.array(z.string()).readonly().optional(),
  }),
);

export const strategySchema = z
  .object({
    name: z.string(),
    kind: z.enum(strategyKinds).describe('An external strategy runs outside Vigil, and posts its forecasts.'),
    version: z.string().describe('Its own label, then a digest of its source and parameters.'),
    status: z.enum(['shadow', 'trading', 'paused', 'set_aside']),
    fault: z.string().nullable().describe('Why it was set aside.'),
    capital: cash.describe('The most that it may have at risk. Zero in shadow.'),
    execution: z.enum(executions),
    weight: z.number().describe("The share of its lean from the market's price that the desk believes."),
    params: paramsSchema,
    declared: declaredSchema,
    lastForecastAt: time.nullable(),
    createdAt: time,
  })
  .meta({ id: 'Strategy' });

export type StrategyView = z.output<typeof strategySchema>;

const lastForecastAt = sql<Date | null>`(
  select at from forecasts f where (f.company_id, f.strategy) = (s.company_id, s.name) order by f.id desc limit 1
)`;

export async function showStrategies(
  company: InCompany,
  page: { limit: number; cursor?: string | undefined },
  name?: string,
): Promise<Page<StrategyView>> {
  const desk = await readDesk(company);
  const capitalMax = limitInCash(desk.limits, 'strategyLoss', desk.bankroll);
  const query = company.db
    .selectFrom('strategies as s')
    .leftJoin('strategyVersions as v', (join) =>
      join
        .onRef('v.companyId', '=', 's.companyId')
        .onRef('v.name', '=', 's.name')
        .onRef('v.version', '=', 's.version'),
    )
    .selectAll('s')
    .select(['params', 'declared', lastForecastAt.as('lastForecastAt')])
    .where((row) => row.and({ 's.companyId': company.companyId, 's.name': name, removed: false }));
  return mapPage(await readPage(query, page, 'seq'), (row): StrategyView => {
    const funded = desk.strategies.find((each) => each.name === row.name);
    const running = !funded ? 'shadow' : desk.paused.strategies.includes(row.name) ? 'paused' : 'trading';
    return {
      ...row,
      status: row.fault === null ? running : 'set_aside',
      capital: funded ? Math.min(funded.capital ?? capitalMax, capitalMax) : 0,
      execution: funded?.execution ?? 'take',
      params: row.params ?? {},
      declared: row.declared ?? {},
    };
  });
}

export async function showStrategy(company: InCompany, name: string): Promise<StrategyView> {
  const [found] = (await showStrategies(company, { limit: 1 }, name)).items;
  if (!found) throw notFound('strategy on this desk')();
  return found;
}
