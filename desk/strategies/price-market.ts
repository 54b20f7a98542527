import { sql } from 'kysely';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { formatCash, formatPrice, ONE } from '#base/money/index.ts';
import { defineHandoff, type Context } from '#core/actions/action.ts';
import { makeChange } from '#core/actions/change.ts';
import { perform } from '#core/actions/perform.ts';
import { raiseTicket } from '#core/tickets/ticket.ts';
import { builtInStrategies } from '#strategies/built-in/index.ts';
import type { Known } from '#strategies/pricing/input.ts';
import { runStrategy, type PricingResult } from '#strategies/pricing/run.ts';
import type { Basket } from '#strategies/strategy.ts';
import { postBasketIdea } from '../baskets/ideas.ts';
import { postForecast } from '../forecasts/actions.ts';
import { marketId } from '../market-data/market-view.ts';
import { canOnDesk } from '../permissions.ts';
import type { Edition } from './edition.ts';
import { whatIsKnown } from './known.ts';
import { priceWithPlugIn } from './plug-ins/pool.ts';
import { asRunner } from './standing.ts';
import type { StrategyKind } from './tables.ts';

type Runnable = Pick<Edition, 'name' | 'version' | 'params'> & { readonly kind: StrategyKind };

const outcomeSchema = z.object({
  strategy: z.string(),
  outcome: z.enum(['forecast', 'basket', 'set_aside', 'not_run']),
  reason: z.string(),
});
type Outcome = z.output<typeof outcomeSchema>;

/** An agent that is not yet hired runs only the versions in which it differs from its incumbent. */
function readRunnable({ db, companyId, actor }: Context): Promise<Runnable[]> {
  const versions = db
    .selectFrom('strategies as s')
    .innerJoin('strategyVersions as v', (join) =>
      join.onRef('v.companyId', '=', 's.companyId').onRef('v.name', '=', 's.name'),
    )
    .select(['s.name', 'v.version', 'kind', 'params'])
    .where((row) => row.and({ 's.companyId': companyId, removed: false }))
    .where('kind', '!=', 'external')
    .orderBy('seq');
  if (actor.kind === 'person' || actor.standing === 'staff')
    return versions.whereRef('v.version', '=', 's.version').where('fault', 'is', null).execute();
  const tuned = sql`select name, version from successor_versions where successor_id = ${actor.id}`;
  return versions.where(sql<boolean>`(v.name, v.version) in (${tuned})`).execute();
}

function answerOf(
  context: Context,
  strategy: Runnable,
  known: Known,
): Promise<PricingResult> | PricingResult {
  const { name, params } = strategy;
  const builtIn = strategy.kind === 'built-in' && builtInStrategies.get(name);
  if (builtIn) return runStrategy(builtIn, known, params);
  return priceWithPlugIn(context, strategy, known);
}

function setAside(
  { core, companyId, actor }: Context,
  { name, version }: Runnable,
  fault: string,
): Promise<void> {
  return makeChange(core, companyId, actor, async (change) => {
    const { numUpdatedRows } = await change.db
      .updateTable('strategies')
      .set({ fault })
      .where((row) => row.and({ companyId, name, version }))
      .where('fault', 'is', null)
      .executeTakeFirst();
    if (numUpdatedRows === 0n) return;
    change.record('strategies.setAside', { subject: `strategy:${name}`, data: { name, version, fault } });
    const title = `The strategy ${name} was set aside`;
    const body = `${fault}\n\nIt makes no forecasts until it is added again. The other strategies go on.`;
    await raiseTicket(change, { title, body });
  });
}

function onTheWire({ legs, payout, reason }: Basket & { payout: number }): object {
  const exact = (dollars: number): number => Math.max(1, Math.round(dollars * ONE));
  return {
    legs: legs.map((leg) => ({ ...leg, price: formatPrice(Math.min(ONE - 1, exact(leg.price))) })),
    payout: formatCash(exact(payout)),
    reason,
  };
}

async function priceWith(
  context: Context,
  runnable: Runnable,
  known: Known,
): Promise<Omit<Outcome, 'strategy'> | undefined> {
  const { core, companyId } = context;
  const caller = asRunner(context.actor);
  const result = await answerOf(context, runnable, known);
  const about = { market: known.market.id, strategy: runnable.name, version: runnable.version };
  switch (result.kind) {
    case 'no_opinion':
      return undefined;
    case 'error':
      await setAside(context, runnable, result.message);
      return { outcome: 'set_aside', reason: result.message };
    case 'forecast':
      await perform(core, postForecast, { caller, companyId, input: { ...about, ...result.forecast } });
      return { outcome: 'forecast', reason: result.forecast.reason };
    case 'basket':
      await perform(core, postBasketIdea, {
        caller,
        companyId,
        input: { ...about, ...onTheWire(result.basket) },
      });
      return { outcome: 'basket', reason: result.basket.reason };
  }
}

export const priceMarket = defineHandoff({
  name: 'strategies.price',
  summary: "Run the desk's built-in and plug-in strategies on a market, and post what they say",
  route: 'POST /markets/:id/pricings',
  access: canOnDesk.runStrategies,
  input: z.strictObject({ id: marketId }),
  output: z.object({
    results: z.array(outcomeSchema).describe('Without the strategies that have no opinion.'),
  }),
  async handler(context, { id }) {
    const known = await whatIsKnown(context, id);
    if (!known) return { results: [] };
    const results: Outcome[] = [];
    for (const runnable of await readRunnable(context)) {
      const result = await priceWith(context, runnable, known).catch((error: unknown) => {
        if (!(error instanceof Refusal) || ['forbidden', 'unauthenticated'].includes(error.code)) throw error;
        return { outcome: 'not_run' as const, reason: error.message };
      });
      if (result) results.push({ strategy: runnable.name, ...result });
    }
    return { results };
  },
});
