import { sql } from 'kysely';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineQuery } from '#core/actions/action.ts';
import { id, price, requiredText, time } from '#core/actions/fields.ts';
import { checkReference, notFound } from '#core/actions/lookup.ts';
import { pageOf, paging, readPage } from '#core/actions/paging.ts';
import { can } from '#core/actions/permissions.ts';
import { wake } from '#core/wakes/wake.ts';
import { signalDirections, signalKinds } from '#strategies/research/signal.ts';
import { authoredBy, authoredFields } from '../authorship.ts';
import { marketTitleOf } from '../market-data/market-title.ts';
import { marketId, stampFor } from '../market-data/market-view.ts';
import { canOnDesk } from '../permissions.ts';

const findingFields = {
  market: marketId,
  key: requiredText(200).describe(
    'Names the cause within its market. A second signal with the same key gets 409.',
  ),
  kind: z.enum(signalKinds),
  direction: z.enum(signalDirections).describe('The outcome that it favours.'),
  strength: z.number().min(0).max(1),
  summary: requiredText(2_000),
};

const sourceSchema = z.object({ name: z.string(), url: z.string().nullable() });

const signalSchema = z
  .object({
    ...authoredFields,
    ...findingFields,
    marketTitle: z.string(),
    newsId: id.nullable(),
    source: sourceSchema.nullable().describe('Where its news item came from.'),
    mid: price.nullable().describe("The market's price when it was raised."),
    at: time,
  })
  .meta({ id: 'Signal' });

const source = sql<z.output<typeof sourceSchema> | null>`(
  select json_build_object('name', source, 'url', url) from news where news.id = signals.news_id
)`.as('source');
const details = [marketTitleOf('signals'), source] as const;

export const listSignals = defineQuery({
  name: 'signals.list',
  summary: 'List the signals that Research has raised',
  route: 'GET /signals',
  access: can.read,
  input: z.strictObject({ ...paging, market: marketId.optional() }),
  output: pageOf(signalSchema),
  handler: ({ db, companyId }, { market, ...page }) =>
    readPage(
      db
        .selectFrom('signals')
        .selectAll()
        .select(details)
        .where((row) => row.and({ companyId, market })),
      page,
    ),
});

export const getSignal = defineQuery({
  name: 'signals.get',
  summary: 'Read one signal',
  route: 'GET /signals/:id',
  access: can.read,
  input: z.strictObject({ id }),
  output: signalSchema,
  handler: ({ db, companyId }, signal) =>
    db
      .selectFrom('signals')
      .selectAll()
      .select(details)
      .where((row) => row.and({ companyId, id: signal.id }))
      .executeTakeFirstOrThrow(notFound('signal')),
});

export const raiseSignal = defineCommand({
  name: 'signals.raise',
  summary: 'Say that a market deserves a fresh price, and wake the Quant',
  route: 'POST /signals',
  creates: true,
  access: canOnDesk.raiseSignals,
  subject: 'signal',
  input: z.strictObject({ ...findingFields, newsId: id.optional() }),
  output: signalSchema,
  async handler(change, finding) {
    await checkReference(change, 'newsId', 'news', finding.newsId);
    const signal = await change.db
      .insertInto('signals')
      .values({ ...authoredBy(change), ...finding, ...(await stampFor(change, finding.market)) })
      .onConflict((conflict) => conflict.doNothing())
      .returningAll()
      .returning(details)
      .executeTakeFirstOrThrow(
        () => new Refusal('conflict', 'key: this market already has a signal with it'),
      );
    await wake(change, { role: 'quant' }, [{ reason: 'signal', cause: `signal:${signal.id}` }]);
    return signal;
  },
});
