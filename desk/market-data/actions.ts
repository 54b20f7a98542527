import { sql, type RawBuilder, type Selectable } from 'kysely';
import { z } from 'zod';
import type { Tables } from '#base/database/database.ts';
import { defineQuery } from '#core/actions/action.ts';
import { id, price, size, text, time } from '#core/actions/fields.ts';
import { notFound } from '#core/actions/lookup.ts';
import { mapPage, pageOf, paging, pagingByNumber, readPage } from '#core/actions/paging.ts';
import { can } from '#core/actions/permissions.ts';
import { marketStatuses } from '#markets/market.ts';
import { sentimentOfStory } from '#strategies/research/sentiment.ts';
import { marketDetailSchema, marketId, marketSchema, viewOf } from './market-view.ts';

const candleSchema = z
  .object({ start: time, open: price, high: price, low: price, close: price, volume: size })
  .meta({ id: 'Candle', description: 'The YES mid over one span of time.' });

const newsSchema = z
  .object({
    id,
    at: time.describe('When it reached the desk.'),
    publishedAt: time.nullable(),
    headline: z.string(),
    summary: z.string(),
    source: z.string(),
    url: z.string().nullable(),
    sentiment: z.number().describe('Above 0 for good news and below 0 for bad.'),
    markets: z.array(z.string()),
    marketTitles: z.array(z.string()).describe('In the order of `markets`.'),
  })
  .meta({ id: 'NewsItem' });

const marketTitles = sql<string[]>`array(
  select coalesce(terms ->> 'title', linked.id) from unnest(news.markets) with ordinality as linked (id, place)
  left join markets on markets.company_id = news.company_id and markets.id = linked.id order by place
)`.as('marketTitles');

const withSentiment = (
  item: Selectable<Tables['news']> & { marketTitles: string[] },
): z.output<typeof newsSchema> => ({
  ...item,
  sentiment: sentimentOfStory(item),
});

const mentions = (word: string): RawBuilder<boolean> =>
  sql`strpos(lower((terms ->> 'title') || ' ' || id), lower(${word})) > 0`;

export const listMarkets = defineQuery({
  name: 'markets.list',
  summary: "List the desk's markets with their best prices",
  route: 'GET /markets',
  access: can.read,
  input: z.strictObject({
    ...pagingByNumber,
    status: z.enum(marketStatuses).optional(),
    search: text(200).optional().describe('Words that must all be in its title or its id.'),
  }),
  output: pageOf(marketSchema),
  handler: async ({ db, companyId }, { status, search = '', ...page }) =>
    mapPage(
      await readPage(
        db
          .selectFrom('markets')
          .selectAll()
          .where((row) => row.and({ companyId, status }))
          .where((row) => row.and(search.split(/\s+/).filter(Boolean).map(mentions))),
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
  input: z.strictObject({
    id: marketId,
    ...pagingByNumber,
    span: z.enum(['minute', 'hour', 'day']).default('minute').describe('Of each candle.'),
  }),
  output: pageOf(candleSchema),
  async handler({ db, companyId }, input) {
    const own = db.selectFrom('candles').where((row) => row.and({ companyId, marketId: input.id }));
    const startMs = sql<number>`start_ms - start_ms % ${sql.lit(input.span === 'hour' ? 3_600_000 : 86_400_000)}`;
    const spans =
      input.span === 'minute'
        ? own.select(['startMs', 'open', 'high', 'low', 'close', 'volume'])
        : own
            .groupBy(startMs)
            .select([
              startMs.as('startMs'),
              sql<number>`(array_agg(open order by start_ms))[1]`.as('open'),
              sql<number>`max(high)`.as('high'),
              sql<number>`min(low)`.as('low'),
              sql<number>`(array_agg(close order by start_ms desc))[1]`.as('close'),
              sql<number>`sum(volume)::bigint`.as('volume'),
            ]);
    const query = db.selectFrom(spans.as('spans')).selectAll();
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
  input: z.strictObject({
    ...paging,
    only: z.enum(['linked']).optional().describe('Leaves out what is about no market.'),
  }),
  output: pageOf(newsSchema),
  async handler({ db, companyId }, { only, ...page }) {
    const all = db.selectFrom('news').selectAll().select(marketTitles).where('companyId', '=', companyId);
    return mapPage(
      await readPage(only ? all.where(sql<boolean>`cardinality(markets) > 0`) : all, page),
      withSentiment,
    );
  },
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
      .select(marketTitles)
      .where((row) => row.and({ companyId, id: item.id }))
      .executeTakeFirstOrThrow(notFound('news item'))
      .then(withSentiment),
});
