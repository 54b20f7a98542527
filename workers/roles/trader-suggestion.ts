import { z } from 'zod';
import { formatPrice, formatSize } from '#base/money/index.ts';
import { defineQuery } from '#core/actions/action.ts';
import { id } from '#core/actions/fields.ts';
import { perform } from '#core/actions/perform.ts';
import { can } from '#core/actions/permissions.ts';
import type { BuiltinRun } from '#core/agents/roles.ts';
import { getDesk } from '#desk/desks/actions.ts';
import { getForecast } from '#desk/forecasts/actions.ts';
import { getMarket } from '#desk/market-data/actions.ts';
import { orderTypes, outcomes, sides, type OrderTerms } from '#markets/order.ts';
import { CapitalInUse, hasCapital } from './trader-capital.ts';
import { decide } from './trader-decision.ts';

const orderFieldsSchema = z.object({
  market: z.string(),
  outcome: z.enum(outcomes),
  side: z.enum(sides),
  price: z.string(),
  size: z.string(),
  type: z.enum(orderTypes),
  expiresAt: z.string().optional(),
});

/** An order as a proposal states it. */
export function orderFields(terms: OrderTerms): z.output<typeof orderFieldsSchema> {
  const { marketId: market, outcome, side, price, size, type, expiresAtMs } = terms;
  const expiresAt = expiresAtMs === undefined ? undefined : new Date(expiresAtMs).toISOString();
  return { market, outcome, side, price: formatPrice(price), size: formatSize(size), type, expiresAt };
}

/** A model judges whether to trade, and should not be left to work out fees, depth and Kelly stakes. */
export const suggestProposal = defineQuery({
  name: 'proposals.suggest',
  summary:
    'Size an order for a forecast as the built-in Trader would, after fees and depth. It proposes nothing',
  route: 'GET /forecasts/:forecastId/suggestion',
  access: can.read,
  input: z.strictObject({ forecastId: id }),
  output: z.object({ order: orderFieldsSchema.nullable(), reason: z.string() }),
  async handler({ core, companyId, actor }, { forecastId }) {
    const run: BuiltinRun = {
      ...{ agentId: actor.id, wakes: [], log: () => undefined },
      call: (action, input) => perform(core, action, { caller: actor, companyId, input }),
    };
    const desk = await run.call(getDesk, {});
    const forecast = await run.call(getForecast, { id: forecastId });
    if (forecast.shadow || !hasCapital(desk, forecast.strategy))
      return { order: null, reason: `${forecast.strategy} is in shadow, so its forecasts are not traded.` };
    const market = await run.call(getMarket, { id: forecast.market });
    const { terms, reason } = await decide(run, desk, market, forecast, new CapitalInUse(run, desk));
    return { order: terms ? orderFields(terms) : null, reason };
  },
});
