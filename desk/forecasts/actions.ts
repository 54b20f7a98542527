import { z } from 'zod';
import { defineCommand, defineQuery } from '#core/actions/action.ts';
import { clientId, id, name, price, requiredText, time } from '#core/actions/fields.ts';
import { checkReference, notFound } from '#core/actions/lookup.ts';
import { pageOf, paging, readPage } from '#core/actions/paging.ts';
import { can } from '#core/actions/permissions.ts';
import { wake } from '#core/wakes/wake.ts';
import { authoredBy, authoredFields } from '../authorship.ts';
import { readDesk } from '../desks/desk.ts';
import { marketTitleOf } from '../market-data/market-title.ts';
import { marketId, stampFor } from '../market-data/market-view.ts';
import { canOnDesk } from '../permissions.ts';

const opinionFields = {
  market: marketId,
  strategy: name.describe("The Trader acts only on the strategies that are in the desk's list."),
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
    shadow: z.boolean().describe('Its strategy had no capital, so it is scored and never traded.'),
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

export const postForecast = defineCommand({
  name: 'forecasts.post',
  summary: 'State the probability of a market, and wake the Trader',
  route: 'POST /forecasts',
  creates: true,
  access: canOnDesk.forecast,
  subject: 'forecast',
  input: z.strictObject({
    ...opinionFields,
    version: name.default('1'),
    signalId: id.optional(),
    clientId: clientId.optional(),
  }),
  output: forecastSchema,
  async handler(change, { clientId: _clientId, ...opinion }) {
    await checkReference(change, 'signalId', 'signals', opinion.signalId);
    const stamp = await stampFor(change, opinion.market);
    const shadow = !(await readDesk(change)).strategies.some((each) => each.name === opinion.strategy);
    const forecast = await change.db
      .insertInto('forecasts')
      .values({ ...authoredBy(change), ...opinion, ...stamp, shadow, rawProbability: opinion.probability })
      .returningAll()
      .returning(title)
      .executeTakeFirstOrThrow();
    await wake(change, { role: 'trader' }, [{ reason: 'forecast', cause: `forecast:${forecast.id}` }]);
    return forecast;
  },
});
