import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { ONE } from '#base/money/index.ts';
import { defineCommand, defineQuery } from '#core/actions/action.ts';
import type { Caller } from '#core/actions/actor.ts';
import type { Change } from '#core/actions/change.ts';
import { clientId, id, name, price, requiredText, time } from '#core/actions/fields.ts';
import { checkReference, notFound, type InCompany } from '#core/actions/lookup.ts';
import { pageOf, paging, readPage } from '#core/actions/paging.ts';
import { can } from '#core/actions/permissions.ts';
import { invalidField } from '#core/actions/validate.ts';
import { wake } from '#core/wakes/wake.ts';
import { shrinkToward } from '#strategies/pricing/recalibration.ts';
import { authoredBy, authoredFields } from '../authorship.ts';
import { marketTitleOf } from '../market-data/market-title.ts';
import { marketId, stampFor } from '../market-data/market-view.ts';
import { canOnDesk } from '../permissions.ts';
import { ownStrategyName, versionOf } from '../strategies/agents-own.ts';
import { strategyName } from '../strategies/manifest.ts';
import { standingOf } from '../strategies/standing.ts';

const opinionFields = {
  market: marketId,
  strategy: strategyName,
  probability: z.number().min(0).max(1).describe('That the market pays YES.'),
  reason: requiredText(2_000),
};

const forecastSchema = z
  .object({
    ...authoredFields,
    ...opinionFields,
    marketTitle: z.string(),
    version: z.string(),
    rawProbability: z.number().describe('As the strategy gave it, before it was shrunk toward the market.'),
    shadow: z
      .boolean()
      .describe(
        'Its strategy had no capital, or its author was not yet hired, so it is scored and never traded.',
      ),
    signalId: id.nullable(),
    mid: price.nullable().describe("The market's own forecast at that moment."),
    at: time,
  })
  .meta({ id: 'Forecast' });

export type Forecast = z.output<typeof forecastSchema>;

const title = marketTitleOf('forecasts');

export const listForecasts = defineQuery({
  name: 'forecasts.list',
  summary: 'List forecasts',
  route: 'GET /forecasts',
  access: can.read,
  input: z.strictObject({ ...paging, market: marketId.optional(), strategy: name.optional() }),
  output: pageOf(forecastSchema),
  handler: ({ db, companyId }, { market, strategy, ...page }) =>
    readPage(
      db
        .selectFrom('forecasts')
        .selectAll()
        .select(title)
        .where((row) => row.and({ companyId, market, strategy })),
      page,
    ),
});

export const getForecast = defineQuery({
  name: 'forecasts.get',
  summary: 'Read one forecast',
  route: 'GET /forecasts/:id',
  access: can.read,
  input: z.strictObject({ id }),
  output: forecastSchema,
  handler: ({ db, companyId }, forecast) =>
    db
      .selectFrom('forecasts')
      .selectAll()
      .select(title)
      .where((row) => row.and({ companyId, id: forecast.id }))
      .executeTakeFirstOrThrow(notFound('forecast')),
});

/** The last price of a market that has stopped trading is no fair rival for someone who has seen what came next. */
async function requireOpen({ db, companyId }: InCompany, market: string): Promise<void> {
  const { status } = await db
    .selectFrom('markets')
    .select('status')
    .where((row) => row.and({ companyId, id: market }))
    .executeTakeFirstOrThrow();
  if (status !== 'open')
    throw new Refusal('conflict', `market: it is ${status}, and only an open market takes a forecast`);
}

async function nameFor(
  change: Change<Caller>,
  { strategy, version }: { strategy?: string | undefined; version?: string | undefined },
): Promise<{ strategy: string; version: string }> {
  const { actor } = change;
  if (strategy !== undefined) return { strategy, version: version ?? '1' };
  if (actor.kind !== 'agent') throw invalidField('strategy', 'is required');
  return { strategy: await ownStrategyName(change, actor), version: version ?? versionOf(actor) };
}

export const postForecast = defineCommand({
  name: 'forecasts.post',
  summary: 'State the probability of a market. The Trader acts on it if its strategy has capital',
  route: 'POST /forecasts',
  creates: true,
  access: canOnDesk.forecast,
  subject: 'forecast',
  input: z.strictObject({
    ...opinionFields,
    strategy: strategyName
      .optional()
      .describe('An agent leaves it out. A new name is in shadow until a person gives it capital.'),
    version: name.optional(),
    signalId: id.optional(),
    clientId: clientId.optional(),
  }),
  output: forecastSchema,
  async handler(change, { clientId: _clientId, ...given }) {
    const opinion = { ...given, ...(await nameFor(change, given)) };
    await checkReference(change, 'signalId', 'signals', opinion.signalId);
    const stamp = await stampFor(change, opinion.market);
    await requireOpen(change, opinion.market);
    const { shadow, weight } = await standingOf(change, opinion.strategy, opinion.version);
    const rawProbability = opinion.probability;
    const probability =
      stamp.mid === null ? rawProbability : shrinkToward(stamp.mid / ONE, rawProbability, weight);
    const forecast = await change.db
      .insertInto('forecasts')
      .values({ ...authoredBy(change), ...opinion, ...stamp, shadow, probability, rawProbability })
      .returningAll()
      .returning(title)
      .executeTakeFirstOrThrow();
    if (!shadow)
      await wake(change, { role: 'trader' }, [{ reason: 'forecast', cause: `forecast:${forecast.id}` }]);
    return forecast;
  },
});
