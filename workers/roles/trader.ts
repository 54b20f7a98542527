import { unlessConflict } from '#base/errors.ts';
import type { BuiltinRun, Role } from '#core/agents/roles.ts';
import { getDesk } from '#desk/desks/actions.ts';
import type { Desk } from '#desk/desks/desk.ts';
import { tellEngine } from '#desk/engine/inbox.ts';
import { getForecast, listForecasts, type Forecast } from '#desk/forecasts/actions.ts';
import { getPortfolio } from '#desk/ledger/actions.ts';
import { getMarket } from '#desk/market-data/actions.ts';
import { describeTerms } from '#desk/orders/terms.ts';
import { noteDecision } from '#desk/oversight/funnel.ts';
import { canOnDesk } from '#desk/permissions.ts';
import { submitProposal } from '#desk/proposals/submit.ts';
import { causesOf, counted, isFullRound } from './reading.ts';
import { proposeBaskets } from './trader-baskets.ts';
import { CapitalInUse, hasCapital } from './trader-capital.ts';
import { decide } from './trader-decision.ts';
import { orderFields } from './trader-suggestion.ts';
import { manageOpenOrders } from './trader-upkeep.ts';

/** The newest forecast of each of the desk's strategies in each market. */
function newestOf(forecasts: readonly Forecast[], desk: Desk): Forecast[] {
  const traded = forecasts.filter(({ strategy, shadow }) => !shadow && hasCapital(desk, strategy));
  const inOrder = traded.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  return [
    ...new Map(inOrder.map((forecast) => [`${forecast.strategy} ${forecast.market}`, forecast])).values(),
  ];
}

/** The standing forecasts on what the desk holds, since an exit that did not fill gets no new one. */
async function forecastsOnHoldings(run: BuiltinRun, desk: Desk): Promise<Forecast[]> {
  const sinceMs = (desk.clock?.getTime() ?? 0) - desk.limits.forecastAgeSeconds * 1_000;
  const forecasts: Forecast[] = [];
  for (const { market } of (await run.call(getPortfolio, {})).positions) {
    forecasts.push(
      ...(await run.call(listForecasts, { market, limit: 20 })).items.filter(
        ({ at }) => at.getTime() >= sinceMs,
      ),
    );
  }
  return newestOf(forecasts, desk);
}

/** Gives whether it proposed an order. A forecast that is being reviewed may only lead to a sale. */
async function act(
  run: BuiltinRun,
  desk: Desk,
  forecast: Forecast,
  capital: CapitalInUse,
  isReview = false,
): Promise<boolean> {
  const market = await run.call(getMarket, { id: forecast.market });
  const { terms, hasEdge, reason } = await decide(run, desk, market, forecast, capital);
  if (isReview && terms?.side !== 'sell') return false;
  await run.call(noteDecision, { market: market.id, forecastId: forecast.id, hasEdge, reason });
  if (!terms) {
    run.log(`${market.title} No order. ${reason}`);
    return false;
  }

  // The id comes from the forecast, so a rerun after a crash cannot propose it again.
  const cause = isReview
    ? { clientId: `exit:${forecast.id}:${desk.clock?.getTime()}`, reason }
    : { clientId: `forecast:${forecast.id}`, forecastId: forecast.id, reason };
  const proposal = await unlessConflict(run.call(submitProposal, { ...orderFields(terms), ...cause }));
  capital.note(forecast.strategy, proposal?.verdicts.at(-1));
  const verdict = proposal
    ? [`${proposal.status.replace('_', ' ')}.`, ...proposal.denials.map(({ message }) => message)]
    : ['already proposed.'];
  run.log(`${market.title} ${describeTerms(terms)}: ${verdict.join(' ')}`);
  return proposal !== undefined;
}

export const trader: Role = {
  name: 'trader',
  queue: 'trader',
  permissions: [canOnDesk.trade],
  unproductiveRunsMax: 50,
  tools: [
    ['desk.get', 'markets.get', 'forecasts.list', 'forecasts.get', 'portfolio.get'],
    ['proposals.suggest', 'proposals.submit', 'proposals.list', 'proposals.withdraw'],
    ['orders.list', 'orders.cancel', 'baskets.getIdea', 'baskets.submit', 'baskets.withdraw'],
  ].flat(),
  async onStop(change, agentId) {
    const desk = change.db.selectFrom('desks').select('mode').where('companyId', '=', change.companyId);
    if (await desk.executeTakeFirst()) await tellEngine(change, { kind: 'agent-stopped', agentId });
  },
  async builtin(run) {
    const desk = await run.call(getDesk, {});
    if (desk.state === 'halted') return 'The desk is halted.';
    const { takenBack, toReprice } = await manageOpenOrders(run, desk);
    const capital = new CapitalInUse(run, desk);
    const baskets = await proposeBaskets(run, desk, capital);
    const fresh: Forecast[] = [];
    for (const id of causesOf(run, 'forecast')) fresh.push(await run.call(getForecast, { id }));

    const forecasts = newestOf([...toReprice, ...fresh], desk);
    let proposed = 0;
    for (const forecast of forecasts) if (await act(run, desk, forecast, capital)) proposed++;
    for (const forecast of isFullRound(run) ? await forecastsOnHoldings(run, desk) : []) {
      if (await act(run, desk, forecast, capital, true)) proposed++;
    }
    const orders = `${counted(proposed, 'order')}${baskets > 0 ? ` and ${counted(baskets, 'basket')},` : ''}`;
    return `Read ${counted(forecasts.length, 'forecast')}, proposed ${orders} and took back ${takenBack}.`;
  },
};
