import { sql } from 'kysely';
import { z } from 'zod';
import { inChunks } from '#base/database/chunks.ts';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineQuery } from '#core/actions/action.ts';
import { name, requiredText, time } from '#core/actions/fields.ts';
import { notFound, type InCompany } from '#core/actions/lookup.ts';
import { pageOf, pagingByNumber } from '#core/actions/paging.ts';
import { can } from '#core/actions/permissions.ts';
import type { Market } from '#markets/market.ts';
import { SEEN_MAX } from '#strategies/pricing/input.ts';
import type { SeriesPoint } from '#strategies/strategy.ts';
import { readDesk } from '../desks/desk.ts';
import { marketId } from '../market-data/market-view.ts';
import { canOnDesk } from '../permissions.ts';

const POINTS_PER_REQUEST_MAX = 2_000;
const SERIES_MAX = 50;
const POINTS_MAX = 500_000;

/** The latest points of each series that are about this market, its event, or no market. */
export async function seriesFor(
  { db, companyId }: InCompany,
  { id, eventId }: Market,
  nowMs: number,
): Promise<Map<string, SeriesPoint[]>> {
  // It steps through the index from name to name, so a price costs the same however many points the desk has.
  const { rows } = await sql<{ name: string; at: Date; value: number }>`
    with recursive series (about, name) as (
      select distinct about, '' from unnest(array['', ${id}, ${eventId}]) as about
      union all
      select about, (
        select name from series_points p
        where (company_id, p.about) = (${companyId}, series.about) and p.name > series.name order by name limit 1
      ) from series where name is not null
    )
    select name, at, value from (
      select name, at, value, row_number() over (partition by name order by at desc, about desc) as rank
      from series, lateral (
        select at, value from series_points p
        where (company_id, p.about, p.name) = (${companyId}, series.about, series.name) and at <= ${new Date(nowMs)}
        order by at desc limit ${SEEN_MAX.seriesPoints}
      ) as latest
    ) as known where rank <= ${SEEN_MAX.seriesPoints} order by name, rank desc
  `.execute(db);
  const byName = Map.groupBy(rows, (row) => row.name);
  return new Map(
    byName
      .entries()
      .map(([key, points]) => [key, points.map(({ at, value }) => ({ atMs: at.getTime(), value }))]),
  );
}

const seriesSchema = z
  .object({ name: z.string(), points: z.int(), firstAt: time, lastAt: time })
  .meta({ id: 'Series' });

function summarise({ db, companyId }: InCompany): Promise<z.output<typeof seriesSchema>[]> {
  return db
    .selectFrom('seriesPoints')
    .select((row) => [
      'name',
      row.fn.countAll<number>().as('points'),
      row.fn.min('at').as('firstAt'),
      row.fn.max('at').as('lastAt'),
    ])
    .where('companyId', '=', companyId)
    .groupBy('name')
    .orderBy('lastAt', 'desc')
    .orderBy('name')
    .execute();
}

export const listSeries = defineQuery({
  name: 'series.list',
  summary: "List the timestamped series that the desk's strategies can read",
  route: 'GET /series',
  access: can.read,
  input: z.strictObject(pagingByNumber),
  output: pageOf(seriesSchema),
  async handler(company, { limit, cursor = '0' }) {
    const all = await summarise(company);
    const end = Number(cursor) + limit;
    return { items: all.slice(Number(cursor), end), nextCursor: end < all.length ? String(end) : null };
  },
});

const pointSchema = z
  .strictObject({
    at: time
      .refine((at) => at.getTime() >= 0, 'must be in 1970 or later')
      .describe("When the value became known. Strategies see it once the desk's clock gets there."),
    value: z.number(),
    market: marketId.optional(),
    event: requiredText(300).optional().describe("A market's `eventId`."),
  })
  .refine(
    ({ market, event }) => market === undefined || event === undefined,
    'may name a market or an event, not both',
  );

export const addPoints = defineCommand({
  name: 'series.addPoints',
  summary: 'Add points to a series of your own. One at the same time, about the same thing, is replaced',
  route: 'POST /series/:name',
  access: canOnDesk.forecast,
  subject: (series) => `series:${series.name}`,
  input: z.strictObject({ name, points: z.array(pointSchema).min(1).max(POINTS_PER_REQUEST_MAX) }),
  output: seriesSchema,
  async handler(change, input) {
    const { db, companyId } = change;
    await readDesk(change);
    const rows = input.points.map(({ at, value, market, event }) => ({
      ...{ companyId, name: input.name, at, value },
      about: market ?? event ?? '',
    }));
    const distinct = new Map(rows.map((row) => [`${row.at.getTime()} ${row.about}`, row]));
    await inChunks(distinct.values(), (chunk) =>
      db
        .insertInto('seriesPoints')
        .values(chunk)
        .onConflict((key) =>
          key
            .columns(['companyId', 'about', 'name', 'at'])
            .doUpdateSet({ value: (row) => row.ref('excluded.value') }),
        )
        .execute(),
    );
    const all = await summarise(change);
    if (all.length > SERIES_MAX || all.reduce((sum, { points }) => sum + points, 0) > POINTS_MAX) {
      throw new Refusal(
        'too_large',
        `A desk keeps at most ${SERIES_MAX} series, with ${POINTS_MAX} points among them. Remove a series first.`,
      );
    }
    return all.find((each) => each.name === input.name)!;
  },
});

export const removeSeries = defineCommand({
  name: 'series.remove',
  summary: 'Remove a series with all its points',
  route: 'DELETE /series/:name',
  access: canOnDesk.writeStrategies,
  subject: (_result, series) => `series:${series.name}`,
  input: z.strictObject({ name }),
  output: z.object({}),
  async handler({ db, companyId }, series) {
    const { numDeletedRows } = await db
      .deleteFrom('seriesPoints')
      .where((row) => row.and({ companyId, name: series.name }))
      .executeTakeFirst();
    if (numDeletedRows === 0n) throw notFound('series')();
    return {};
  },
});
