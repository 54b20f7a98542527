import type { BuiltinRun } from '#core/agents/roles.ts';
import { getForecast, listForecasts } from '#desk/forecasts/actions.ts';
import { getMarket } from '#desk/market-data/actions.ts';
import { cancelOrder, listOrders } from '#desk/orders/actions.ts';
import { getProposal, listProposals, withdrawProposal } from '#desk/proposals/actions.ts';
import type { Proposal } from '#desk/proposals/proposal.ts';
import { rests } from '#markets/order.ts';
import { reviewOrder } from '#strategies/trading/upkeep.ts';
import { everyItem, unlessOvertaken } from './reading.ts';

/** What the strategy behind a proposal thinks now. */
async function latestProbability(
  run: BuiltinRun,
  { market, forecastId }: Proposal,
): Promise<number | undefined> {
  if (forecastId === null) return undefined;
  const { strategy } = await run.call(getForecast, { id: forecastId });
  return (await run.call(listForecasts, { market, strategy, limit: 1 })).items[0]?.probability;
}

async function whyWithdraw(run: BuiltinRun, proposal: Proposal): Promise<string | undefined> {
  const market = await run.call(getMarket, { id: proposal.market });
  const upkeep = reviewOrder({
    order: proposal,
    market,
    depth: market.depth,
    probability: await latestProbability(run, proposal),
  });
  if (upkeep.action === 'keep') return undefined;
  run.log(`${market.title}: taking back an order. ${upkeep.reason}`);
  return upkeep.reason;
}

/** Takes back the Trader's own waiting requests and resting orders that no longer make sense. Gives how many. */
export async function manageOpenOrders(run: BuiltinRun): Promise<number> {
  const isOwn = ({ author }: Pick<Proposal, 'author'>): boolean => author.id === run.agentId;
  const waiting = await everyItem((page) =>
    run.call(listProposals, { ...page, status: 'awaiting_approval' }),
  );
  const resting = await everyItem((page) => run.call(listOrders, { ...page, status: 'open' }));

  let takenBack = 0;
  for (const proposal of waiting.filter(isOwn)) {
    const reason = await whyWithdraw(run, proposal);
    if (reason && (await unlessOvertaken(run.call(withdrawProposal, { id: proposal.id, reason }))))
      takenBack++;
  }
  for (const order of resting.filter((each) => isOwn(each) && rests(each.type))) {
    const reason = await whyWithdraw(run, await run.call(getProposal, { id: order.proposalId }));
    if (reason && (await unlessOvertaken(run.call(cancelOrder, { id: order.id, reason })))) takenBack++;
  }
  return takenBack;
}
