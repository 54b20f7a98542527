import { z } from 'zod';
import { defineQuery } from '#core/actions/action.ts';
import { id, price, size, time } from '#core/actions/fields.ts';
import { notFound } from '#core/actions/lookup.ts';
import { mapPage, pageOf, paging, pagingByNumber, readPage } from '#core/actions/paging.ts';
import { can } from '#core/actions/permissions.ts';
import { marketStatuses } from '#markets/market.ts';
import { marketDetailSchema, marketId, marketSchema, viewOf } from './market-view.ts';

const candleSchema = z
  .object({ start: time, open: price, high: price, low: price, close: price, volume: size })
  .meta({ id: 'Candle', description: 'One minute of the YES mid.' });

const newsSchema = z
  .object({
    id,
    at: time,
    headline: z.string(),
    summary: z.string(),
    source: z.string(),
    url: z.string().nullable(),
    markets: z.array(z.string()),
  })
  .meta({ id: 'NewsItem' });

export const listMarkets = defineQuery({
  name: 'markets.list',
  summary: "List the desk's markets with their best prices",
  route: 'GET /markets',
  access: can.read,
  input: z.strictObject({ ...pagingByNumber, status: z.enum(marketStatuses).optional() }),
  output: pageOf(marketSchema),
  handler: async ({ db, companyId }, { status, ...page }) =>
    mapPage(
      await readPage(
        db
          .selectFrom('markets')
          .selectAll()
          .where((row) => row.and({ companyId, status })),
        page,
        'seq',
      ),
      viewOf,
    ),
});

export const getMarket = defineQuery({
  name: 'markets.get',
  summary: 'Read one market with its terms, its top ten levels and its last trades',
  route: 'GET /markets/:id',
  access: can.read,
  input: z.strictObject({ id: marketId }),
  output: marketDetailSchema,
  handler: async ({ db, companyId }, market) =>
    viewOf(
      await db
        .selectFrom('markets')
        .selectAll()
        .where((row) => row.and({ companyId, id: market.id }))
        .executeTakeFirstOrThrow(notFound('market')),
    ),
});

export const listCandles = defineQuery({
  name: 'markets.listCandles',
  summary: "Read a market's price history",
  route: 'GET /markets/:id/candles',
  access: can.read,
  input: z.strictObject({ id: marketId, ...pagingByNumber }),
  output: pageOf(candleSchema),
  async handler({ db, companyId }, input) {
    const query = db
      .selectFrom('candles')
      .selectAll()
      .where((row) => row.and({ companyId, marketId: input.id }));
    return mapPage(await readPage(query, input, 'startMs'), (candle) => ({
      ...candle,
      start: new Date(candle.startMs),
    }));
  },
});

export const listNews = defineQuery({
  name: 'news.list',
  summary: 'List the news that has reached the desk',
  route: 'GET /news',
  access: can.read,
  input: z.strictObject(paging),
  output: pageOf(newsSchema),
  handler: ({ db, companyId }, page) =>
    readPage(db.selectFrom('news').selectAll().where('companyId', '=', companyId), page),
});

export const getNews = defineQuery({
  name: 'news.get',
  summary: 'Read one news item',
  route: 'GET /news/:id',
  access: can.read,
  input: z.strictObject({ id }),
  output: newsSchema,
  handler: ({ db, companyId }, item) =>
    db
      .selectFrom('news')
      .selectAll()
      .where((row) => row.and({ companyId, id: item.id }))
      .executeTakeFirstOrThrow(notFound('news item')),
});
