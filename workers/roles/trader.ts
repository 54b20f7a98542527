import { CENT, formatPrice, formatSize, valueOf, type Cash } from '#base/money/index.ts';
import type { BuiltinRun, Role } from '#core/agents/roles.ts';
import { getDesk } from '#desk/desks/actions.ts';
import type { Desk } from '#desk/desks/desk.ts';
import { getForecast, type Forecast } from '#desk/forecasts/actions.ts';
import { getPortfolio } from '#desk/ledger/actions.ts';
import { getMarket } from '#desk/market-data/actions.ts';
import { termsIn } from '#desk/market-data/market-view.ts';
import { listOrders } from '#desk/orders/actions.ts';
import { describeTerms } from '#desk/orders/terms.ts';
import { canOnDesk } from '#desk/permissions.ts';
import { listProposals } from '#desk/proposals/actions.ts';
import { submitProposal } from '#desk/proposals/submit.ts';
import type { Outcome } from '#markets/order.ts';
import { limitInCash } from '#risk/index.ts';
import { sizeOrder } from '#strategies/trading/sizing.ts';
import { causesOf, counted, unlessOvertaken } from './reading.ts';
import { manageOpenOrders } from './trader-upkeep.ts';

/** The newest forecast of each strategy in each market, among those that woke the run. */
async function newForecasts(run: BuiltinRun, desk: Desk): Promise<Forecast[]> {
  const newest = new Map<string, Forecast>();
  for (const id of causesOf(run, 'forecast').toSorted()) {
    const forecast = await run.call(getForecast, { id });
    if (desk.strategies.some(({ name }) => name === forecast.strategy))
      newest.set(`${forecast.strategy} ${forecast.market}`, forecast);
  }
  return [...newest.values()];
}

/** Read in the order in which a stake moves, so that one in motion is counted twice and never missed. */
async function stakedIn(run: BuiltinRun, market: string): Promise<Record<Outcome, Cash>> {
  const waiting = (await run.call(listProposals, { market, status: 'awaiting_approval' })).items;
  const working = (await run.call(listOrders, { market, status: 'working' })).items;
  const { positions } = await run.call(getPortfolio, {});

  const staked = { yes: 0, no: 0 };
  for (const order of [...waiting, ...working]) {
    if (order.side === 'buy') staked[order.outcome] += valueOf(order.size, order.price, 'up');
  }
  for (const position of positions) {
    if (position.market === market) staked[position.outcome] += position.cost + position.fees;
  }
  return staked;
}

/** A person who has said no is not asked again until Research has found something new. */
async function wasRejected(run: BuiltinRun, { market, signalId }: Forecast): Promise<boolean> {
  const { items } = await run.call(listProposals, { market, status: 'denied' });
  const rejected = items.find(({ denials }) => denials[0]?.code === 'APPROVAL_REJECTED');
  // Ids sort by time.
  return rejected !== undefined && (signalId === null || signalId < rejected.id);
}

/** Gives whether it proposed an order. */
async function act(run: BuiltinRun, desk: Desk, forecast: Forecast): Promise<boolean> {
  const market = await run.call(getMarket, { id: forecast.market });
  const pass = (why: string): false => {
    run.log(`${market.title}: no order. ${why}`);
    return false;
  };

  if (market.status !== 'open') return pass(`The market is ${market.status}.`);

  const sizing = sizeOrder({
    probability: forecast.probability,
    forecastMid: forecast.mid ?? undefined,
    market: termsIn(market),
    depth: market.depth,
    bankroll: desk.bankroll,
    staked: await stakedIn(run, market.id),
    // The gate also reserves for the venue's rounding of each fill.
    lossMax: limitInCash(desk.limits, 'orderLoss', desk.bankroll) - CENT,
    settings: desk.sizing,
  });
  if (sizing.kind === 'none') return pass(sizing.reason);
  if (await wasRejected(run, forecast))
    return pass('A person rejected the last one, and no signal has come since.');

  const { outcome, side, price, size, type } = sizing.terms;
  const order = { market: market.id, outcome, side, price: formatPrice(price), size: formatSize(size), type };
  // The id comes from the forecast, so a rerun after a crash cannot propose it again.
  const cause = { clientId: `forecast:${forecast.id}`, forecastId: forecast.id, reason: sizing.reason };
  const proposal = await unlessOvertaken(run.call(submitProposal, { ...order, ...cause }));
  if (!proposal) return pass('This forecast already has a proposal.');
  const verdict = [
    `${proposal.status.replace('_', ' ')}.`,
    ...proposal.denials.map(({ message }) => message),
  ].join(' ');
  run.log(`${market.title}: ${describeTerms(sizing.terms)}: ${verdict}`);
  return true;
}

export const trader: Role = {
  name: 'trader',
  queue: 'trader',
  permissions: [canOnDesk.trade],
  async builtin(run) {
    const takenBack = `took back ${await manageOpenOrders(run)}`;
    const desk = await run.call(getDesk, {});
    if (desk.state !== 'active')
      return `The desk is ${desk.state}, so it proposed no order and ${takenBack}.`;

    const forecasts = await newForecasts(run, desk);
    let proposed = 0;
    for (const forecast of forecasts) if (await act(run, desk, forecast)) proposed++;
    return `Read ${counted(forecasts.length, 'forecast')}, proposed ${counted(proposed, 'order')} and ${takenBack}.`;
  },
};
