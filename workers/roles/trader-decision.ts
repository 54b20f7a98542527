import { CENT, valueOf, type Cash } from '#base/money/index.ts';
import type { BuiltinRun } from '#core/agents/roles.ts';
import type { Desk } from '#desk/desks/desk.ts';
import { getForecast, type Forecast } from '#desk/forecasts/actions.ts';
import { getPortfolio } from '#desk/ledger/actions.ts';
import { termsIn, type MarketDetail } from '#desk/market-data/market-view.ts';
import { listFills, listOrders } from '#desk/orders/actions.ts';
import { listProposals } from '#desk/proposals/actions.ts';
import { listVenues } from '#desk/venues/actions.ts';
import { otherOutcome, outcomes, type OrderTerms, type Outcome } from '#markets/order.ts';
import { netsOutcomes, venueNames, venueOf } from '#markets/venues.ts';
import { worthOf } from '#strategies/trading/edge.ts';
import { exitFor } from '#strategies/trading/exit.ts';
import { sizeOrder } from '#strategies/trading/sizing.ts';
import { everyItem } from './reading.ts';
import type { CapitalInUse } from './trader-capital.ts';

/** A forecast must move this far from the one that a person rejected before they are asked again. */
const MATERIAL_MOVE = 5 * CENT;

export interface Decision {
  readonly terms?: OrderTerms;
  readonly hasEdge: boolean;
  readonly reason: string;
}

interface Stake {
  readonly staked: Record<Outcome, Cash>;
  /** What this Trader opened for this strategy, still holds, and has no sale open for. */
  readonly own: Record<Outcome, number>;
}

/** Whoever closes a holding closes this share of it first, so what a person buys is never taken for the Trader's. Nor is a basket's leg. */
async function openedFor(
  run: BuiltinRun,
  market: string,
  strategy: string,
): Promise<Record<Outcome, number>> {
  const fills = await everyItem((page) => run.call(listFills, { ...page, market }));
  const orders =
    fills.length === 0 ? [] : await everyItem((page) => run.call(listOrders, { ...page, market }));
  const ownIds = new Set(
    orders
      .filter(
        (each) => each.author.id === run.agentId && each.strategy === strategy && each.basketId === null,
      )
      .map(({ id }) => id),
  );
  const own = { yes: 0, no: 0 };
  for (const { status, orderId, side, outcome, size } of fills.toReversed()) {
    if (status !== 'confirmed') continue;
    const closes =
      side === 'sell' ? outcome : netsOutcomes[venueOf(market)!] ? otherOutcome(outcome) : undefined;
    if (closes) own[closes] = Math.max(0, own[closes] - size);
    if (side === 'buy' && ownIds.has(orderId ?? '')) own[outcome] += size;
  }
  return own;
}

/** Read in the order in which a stake moves, so that one in motion is counted twice and never missed. */
async function stakeIn(run: BuiltinRun, market: string, strategy?: string): Promise<Stake> {
  const waiting = (await run.call(listProposals, { market, status: 'awaiting_approval' })).items;

  const working = (await run.call(listOrders, { market, status: 'working' })).items;
  const positions = (await run.call(getPortfolio, {})).positions.filter(
    (position) => position.market === market,
  );

  const stake = {
    staked: { yes: 0, no: 0 },
    own: strategy === undefined ? { yes: 0, no: 0 } : await openedFor(run, market, strategy),
  };
  for (const outcome of outcomes) {
    const held = positions.find((position) => position.outcome === outcome);
    stake.staked[outcome] = held ? held.cost + held.fees : 0;
    stake.own[outcome] = Math.min(stake.own[outcome], held?.size ?? 0);
  }
  for (const order of [...waiting, ...working]) {
    if (order.side === 'buy') stake.staked[order.outcome] += valueOf(order.size, order.price, 'up');
    else stake.own[order.outcome] = 0;
  }
  return stake;
}

/** By outcome: the cost of what is held in a market, plus what working and waiting buys reserve. */
export async function stakedIn(run: BuiltinRun, market: string): Promise<Stake['staked']> {
  return (await stakeIn(run, market)).staked;
}

/** The forecasts behind the like orders that a person rejected, or approved only in part. */
async function refusals(
  run: BuiltinRun,
  { marketId: market, outcome, side }: OrderTerms,
): Promise<{ id: string; forecastId: string }[]> {
  const proposals = (await run.call(listProposals, { market, limit: 500 })).items;
  const asked = proposals.filter((each) => each.approvalId && each.outcome === outcome && each.side === side);
  const orders = asked.length === 0 ? [] : (await run.call(listOrders, { market, limit: 500 })).items;
  return asked.flatMap(({ id, forecastId, denials, size }) => {
    const wasCut = orders.some((order) => order.proposalId === id && order.size < size);
    return forecastId !== null && (wasCut || denials[0]?.code === 'APPROVAL_REJECTED')
      ? [{ id, forecastId }]
      : [];
  });
}

/** After a no, a person is asked again only on a new signal, or a forecast that has moved materially. */
async function wasRejected(run: BuiltinRun, forecast: Forecast, terms: OrderTerms): Promise<boolean> {
  // Ids sort by time.
  for (const { forecastId } of (await refusals(run, terms)).filter(
    ({ id }) => (forecast.signalId ?? '') < id,
  )) {
    const then = await run.call(getForecast, { id: forecastId });
    // A weaker view is no reason to ask for the same thing again.
    const gain = worthOf(terms.outcome, forecast.probability) - worthOf(terms.outcome, then.probability);
    if ((terms.side === 'buy' ? gain : -gain) < MATERIAL_MOVE) return true;
  }
  return false;
}

/** Why the gate would deny every order in these markets, if one is at a venue where the desk does not trade. */
export async function whyUntraded(run: BuiltinRun, markets: readonly string[]): Promise<string | undefined> {
  const untraded = (await run.call(listVenues, {})).items.find(
    ({ venue, use }) => use !== 'trade' && markets.some((market) => venueOf(market) === venue),
  );
  return untraded && `The desk does not trade at ${venueNames[untraded.venue]}.`;
}

async function weigh(
  run: BuiltinRun,
  desk: Desk,
  market: MarketDetail,
  forecast: Forecast,
  capital: CapitalInUse,
): Promise<Decision> {
  const pass = (reason: string): Decision => ({ hasEdge: false, reason });
  if (market.status !== 'open') return pass(`The market is ${market.status}.`);
  const { probability } = forecast;
  const known = { market: termsIn(market), depth: market.depth };
  const { staked, own } = await stakeIn(run, market.id, forecast.strategy);
  for (const outcome of outcomes.filter((each) => own[each] > 0)) {
    const exit = exitFor({ ...known, outcome, size: own[outcome] }, probability, desk.sizing.slippageMax);
    if (exit) return { ...exit, hasEdge: false };
  }

  if (desk.state !== 'active') return pass(`The desk is ${desk.state}.`);
  if (desk.paused.markets.includes(market.id)) return pass('The market is paused on this desk.');
  if (desk.paused.strategies.includes(forecast.strategy))
    return pass(`The strategy ${forecast.strategy} is paused.`);
  const sizing = sizeOrder({
    ...{ ...known, probability, staked, bankroll: desk.bankroll, settings: desk.sizing },
    forecastMid: forecast.mid ?? undefined,
    lossMax: await capital.lossMaxFor(forecast.strategy),
    execution: desk.strategies.find(({ name }) => name === forecast.strategy)?.execution,
    nowMs: Math.max(desk.clock?.getTime() ?? 0, forecast.at.getTime()),
  });
  if (sizing.kind === 'order') return { terms: sizing.terms, hasEdge: true, reason: sizing.reason };
  return {
    hasEdge: sizing.code !== 'no_edge' && sizing.code !== 'no_quote',
    reason: await capital.explain(forecast.strategy, sizing),
  };
}

/** What to do about a forecast: close what it no longer supports, add to what it does, or nothing. */
export async function decide(
  run: BuiltinRun,
  desk: Desk,
  market: MarketDetail,
  forecast: Forecast,
  capital: CapitalInUse,
): Promise<Decision> {
  const decision = await weigh(run, desk, market, forecast, capital);
  if (!decision.terms) return decision;
  const untraded = await whyUntraded(run, [market.id]);
  if (untraded) return { hasEdge: decision.hasEdge, reason: untraded };
  if (!(await wasRejected(run, forecast, decision.terms))) return decision;
  return {
    hasEdge: decision.hasEdge,
    reason: 'A person rejected or cut the last order, and nothing material has changed since.',
  };
}
