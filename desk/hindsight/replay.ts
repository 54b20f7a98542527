import { z } from 'zod';
import { defineQuery, type Action, type Context } from '#core/actions/action.ts';
import { id } from '#core/actions/fields.ts';
import { notFound } from '#core/actions/lookup.ts';
import { can } from '#core/actions/permissions.ts';
import { approvalSchema } from '#core/approvals/approval.ts';
import { readApproval } from '#core/approvals/requests.ts';
import { runSchema } from '#core/runs/run.ts';
import { getBasket } from '../baskets/actions.ts';
import { getBasketIdea } from '../baskets/ideas.ts';
import { limitsSchema } from '../desks/desk.ts';
import { getForecast } from '../forecasts/actions.ts';
import { listSettlements } from '../ledger/actions.ts';
import { getNews } from '../market-data/actions.ts';
import { getOrder, listFills } from '../orders/actions.ts';
import { proposalSchema, readProposal } from '../proposals/proposal.ts';
import { getSignal } from '../signals/actions.ts';

const replaySchema = z
  .object({
    news: getNews.output.nullable(),
    signal: getSignal.output.nullable(),
    forecast: getForecast.output.nullable(),
    idea: getBasketIdea.output.nullable(),
    basket: getBasket.output.nullable(),
    proposal: proposalSchema.describe('Each of its verdicts holds the book that it was given on.'),
    approval: approvalSchema.nullable(),
    order: getOrder.output.nullable(),
    fills: listFills.output.shape.items,
    settlements: listSettlements.output.shape.items.describe(
      "Of the market's whole position, which other orders may share.",
    ),
    runs: z.array(runSchema).describe('Those in which agents took these steps.'),
    limits: z
      .array(z.object({ version: z.int(), limits: limitsSchema }))
      .describe('Each version that a verdict names.'),
    parameters: z
      .record(z.string(), z.unknown())
      .nullable()
      .describe('Of the version of the strategy that made the forecast or the idea.'),
  })
  .meta({ id: 'DecisionReplay' });
type Replay = z.output<typeof replaySchema>;

async function readBackground(
  { db, companyId }: Context,
  steps: Omit<Replay, 'runs' | 'limits' | 'parameters'>,
): Promise<Replay> {
  const { signal, forecast, idea, basket, proposal } = steps;
  const runIds = [signal, forecast, idea, basket, proposal].flatMap((step) => step?.runId ?? []);
  const versions = [...proposal.verdicts, ...(basket?.verdicts ?? [])].map(
    ({ limitsVersion }) => limitsVersion,
  );
  const opinion = forecast ?? idea;
  const [runs, limits, version] = await Promise.all([
    db
      .selectFrom('runs')
      .selectAll()
      .where((row) => row('id', '=', row.fn.any(row.val(runIds))))
      .orderBy('id')
      .execute(),
    db
      .selectFrom('deskLimits')
      .selectAll()
      .where('companyId', '=', companyId)
      .where((row) => row('version', '=', row.fn.any(row.val(versions))))
      .orderBy('version')
      .execute(),
    opinion &&
      db
        .selectFrom('strategyVersions')
        .select('params')
        .where((row) => row.and({ companyId, name: opinion.strategy, version: opinion.version }))
        .executeTakeFirst(),
  ]);
  return { ...steps, runs, limits, parameters: version?.params ?? null };
}

async function readReplay(context: Context, proposalId: string): Promise<Replay> {
  const one = async <Output extends z.ZodType>(
    action: Action<z.ZodObject<{ id: typeof id }>, Output>,
    recordId: string | null | undefined,
  ): Promise<z.output<Output> | null> =>
    recordId && action.kind === 'query' ? action.handler(context, { id: recordId }) : null;
  const all = async <Item>(
    action: Action<z.ZodObject, z.ZodType<{ items: Item[] }>>,
    filter: object,
  ): Promise<Item[]> =>
    action.kind === 'query'
      ? (await action.handler(context, { limit: 500, ...filter })).items.toReversed()
      : [];

  const proposal = await readProposal(context, { id: proposalId });
  const [forecast, basket, order] = await Promise.all([
    one(getForecast, proposal.forecastId),
    one(getBasket, proposal.basketId),
    one(getOrder, proposal.orderId),
  ]);
  const approvalId = proposal.approvalId ?? basket?.approvalId;
  const [signal, idea, approval, fills, settlements] = await Promise.all([
    one(getSignal, forecast?.signalId),
    one(getBasketIdea, basket?.ideaId),
    approvalId ? readApproval(context, { id: approvalId }) : null,
    order ? all(listFills, { orderId: order.id }) : [],
    order?.filled ? all(listSettlements, { market: order.market }) : [],
  ]);
  const news = await one(getNews, signal?.newsId);
  return readBackground(context, {
    news,
    signal,
    forecast,
    idea,
    basket,
    proposal,
    approval,
    order,
    fills,
    settlements,
  });
}

export const replayActions = [
  defineQuery({
    name: 'proposals.replay',
    summary: 'Read all that led to a proposal and all that came of it, as it was recorded at each step',
    route: 'GET /proposals/:id/replay',
    access: can.read,
    input: z.strictObject({ id }),
    output: replaySchema,
    handler: (context, proposal) => readReplay(context, proposal.id),
  }),
  defineQuery({
    name: 'fills.replay',
    summary: 'Read all that led to a fill, back to the news',
    route: 'GET /fills/:id/replay',
    access: can.read,
    input: z.strictObject({ id }),
    output: replaySchema,
    async handler(context, fill) {
      const { proposalId } = await context.db
        .selectFrom('fills')
        .innerJoin('orders', 'orders.id', 'fills.orderId')
        .select('proposalId')
        .where((row) => row.and({ 'fills.companyId': context.companyId, 'fills.id': fill.id }))
        .executeTakeFirstOrThrow(notFound("fill of one of the desk's orders"));
      return readReplay(context, proposalId);
    },
  }),
];
