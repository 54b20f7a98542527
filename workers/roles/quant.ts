import type { BuiltinRun, Role } from '#core/agents/roles.ts';
import { hasNewsSince } from '#desk/forecasts/news-since.ts';
import { listPairs } from '#desk/pairs/actions.ts';
import { hasDesk } from '#desk/desks/has-desk.ts';
import { canOnDesk } from '#desk/permissions.ts';
import { handOverStrategies, strategySuccession } from '#desk/reviews/succession.ts';
import { getSignal } from '#desk/signals/actions.ts';
import { priceMarket } from '#desk/strategies/price-market.ts';
import { recalibrate } from '#desk/strategies/track-record.ts';
import { listVenues } from '#desk/venues/actions.ts';
import { venueOf } from '#markets/venues.ts';
import { causesOf, counted, isFullRound, marketsToLookAt } from './reading.ts';

async function recalibrateAll(run: BuiltinRun): Promise<void> {
  for (const { name, weight, events } of (await run.call(recalibrate, {})).changed) {
    const share = `${Math.round(weight * 100)}%`;
    run.log(`After ${counted(events, 'settled event')}, the desk believes ${share} of what ${name} leans.`);
  }
}

/** A gap that opens at a prices-only venue can be traded only at the twin, whose own price may not have moved. */
async function twinsToPrice(run: BuiltinRun, markets: Iterable<string>): Promise<string[]> {
  const pricesOnly = (await run.call(listVenues, {})).items.find(({ use }) => use === 'prices')?.venue;
  if (!pricesOnly) return [];
  const twins: string[] = [];
  for (const market of [...markets].filter((id) => venueOf(id) === pricesOnly)) {
    const [pair] = (await run.call(listPairs, { market, status: 'confirmed' })).items;
    if (pair) twins.push((pricesOnly === 'kalshi' ? pair.polymarket : pair.kalshi).id);
  }
  return twins;
}

async function runStrategies(run: BuiltinRun): Promise<string> {
  if (isFullRound(run)) await recalibrateAll(run);
  const signalled: string[] = [];
  for (const id of causesOf(run, 'signal')) signalled.push((await run.call(getSignal, { id })).market);

  const markets = new Set([...signalled, ...(await marketsToLookAt(run))]);
  if (!isFullRound(run)) for (const twin of await twinsToPrice(run, markets)) markets.add(twin);
  const made = { forecast: 0, basket: 0, set_aside: 0, not_run: 0 };
  for (const id of markets) {
    for (const { strategy, outcome, reason } of (await run.call(priceMarket, { id })).results) {
      run.log(`${id}: ${strategy}${outcome === 'not_run' ? ' was not run' : ''}: ${reason}`);
      made[outcome]++;
    }
  }
  return [
    `Looked at ${counted(markets.size, 'market')} and made ${counted(made.forecast, 'forecast')}.`,
    made.basket > 0 && `Found ${counted(made.basket, 'basket')}.`,
    made.set_aside > 0 && `Set aside ${made.set_aside} of the strategies.`,
    made.not_run > 0 && 'Could not run every strategy.',
  ]
    .filter(Boolean)
    .join(' ');
}

export const quant: Role = {
  name: 'quant',
  queue: 'quant',
  permissions: [canOnDesk.forecast, canOnDesk.runStrategies, canOnDesk.askForStrategies],
  tools: [
    ...['markets.list', 'markets.get', 'markets.listCandles', 'signals.list', 'signals.get', 'news.get'],
    ...['forecasts.list', 'forecasts.post', 'strategies.askVersion'],
  ],
  hasWork: hasNewsSince,
  builtin: runStrategies,
  async routine(run) {
    if (await hasDesk(run)) run.log(await runStrategies(run));
  },
  succession: strategySuccession,
  onReplace: handOverStrategies,
};
