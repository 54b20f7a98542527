import { setTimeout as sleep } from 'node:timers/promises';
import { unlessConflict } from '#base/errors.ts';
import type { BuiltinRun } from '#core/agents/roles.ts';
import type { Desk } from '#desk/desks/desk.ts';
import { getForecast, listForecasts, type Forecast } from '#desk/forecasts/actions.ts';
import { getMarket } from '#desk/market-data/actions.ts';
import { cancelOrder, getOrder, listOrders } from '#desk/orders/actions.ts';
import { getProposal, listProposals, withdrawProposal } from '#desk/proposals/actions.ts';
import type { Proposal } from '#desk/proposals/proposal.ts';
import { isWorking } from '#markets/order-states.ts';
import { rests } from '#markets/order.ts';
import { reviewOrder } from '#strategies/trading/upkeep.ts';
import { everyItem } from './reading.ts';

const CANCEL_WAIT_MS = 3_000;

interface Review {
  readonly reason: string;
  /** The forecast on which a replacement would rest. */
  readonly latest: Forecast | undefined;
}

/** Why a proposal's order should be taken back, by what the strategy behind it thinks now. */
async function review(run: BuiltinRun, desk: Desk, proposal: Proposal): Promise<Review | undefined> {
  const { market: id, forecastId } = proposal;
  const market = await run.call(getMarket, { id });
  const first = forecastId === null ? undefined : await run.call(getForecast, { id: forecastId });
  const latest =
    first && (await run.call(listForecasts, { market: id, strategy: first.strategy, limit: 1 })).items[0];
  const upkeep = reviewOrder({
    ...{ order: proposal, market, depth: market.depth },
    probability: latest?.probability,
    placedOn: first && { probability: first.probability, moveMax: desk.sizing.repriceMove },
  });
  if (upkeep.action === 'keep') return undefined;
  run.log(`${market.title}: taking back an order. ${upkeep.reason}`);
  return { reason: upkeep.reason, latest };
}

/** Until the venue agrees, the old order still counts toward the stake, and no replacement would be sized. */
async function awaitEnd(run: BuiltinRun, id: string): Promise<void> {
  const deadline = Date.now() + CANCEL_WAIT_MS;
  while (Date.now() < deadline && isWorking((await run.call(getOrder, { id })).status)) await sleep(50);
}

/** Takes back the Trader's own requests and resting orders that no longer make sense. Gives the forecasts to act on anew. */
export async function manageOpenOrders(
  run: BuiltinRun,
  desk: Desk,
): Promise<{ takenBack: number; toReprice: Forecast[] }> {
  const isOwn = ({ author }: Pick<Proposal, 'author'>): boolean => author.id === run.agentId;
  const waiting = await everyItem((page) =>
    run.call(listProposals, { ...page, status: 'awaiting_approval' }),
  );
  const open = await everyItem((page) => run.call(listOrders, { ...page, status: 'open' }));

  let withdrawn = 0;
  for (const proposal of waiting.filter(isOwn)) {
    const { reason } = (await review(run, desk, proposal)) ?? {};
    if (reason && (await unlessConflict(run.call(withdrawProposal, { id: proposal.id, reason }))))
      withdrawn++;
  }
  const cancelled: (Review & { id: string })[] = [];
  for (const { id, proposalId } of open.filter((each) => isOwn(each) && rests(each.type))) {
    const found = await review(run, desk, await run.call(getProposal, { id: proposalId }));
    if (found && (await unlessConflict(run.call(cancelOrder, { id, reason: found.reason }))))
      cancelled.push({ ...found, id });
  }
  await Promise.all(cancelled.map(({ id }) => awaitEnd(run, id)));
  return {
    takenBack: withdrawn + cancelled.length,
    toReprice: cancelled.flatMap(({ latest }) => latest ?? []),
  };
}
