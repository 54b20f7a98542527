import type { BuiltinRun, Role } from '#core/agents/roles.ts';
import { getDesk } from '#desk/desks/actions.ts';
import { postForecast } from '#desk/forecasts/actions.ts';
import { getPortfolio } from '#desk/ledger/actions.ts';
import type { Portfolio } from '#desk/ledger/portfolio.ts';
import { getMarket } from '#desk/market-data/actions.ts';
import { midIn, termsIn } from '#desk/market-data/market-view.ts';
import { canOnDesk } from '#desk/permissions.ts';
import { getSignal, listSignals } from '#desk/signals/actions.ts';
import type { Outcome } from '#markets/order.ts';
import { builtInStrategies } from '#strategies/built-in/index.ts';
import { pricingInput, type Known } from '#strategies/pricing/input.ts';
import { runStrategy } from '#strategies/pricing/run.ts';
import { causesOf, counted, marketsToLookAt, recentCandles } from './reading.ts';

/** Undefined for a market that has no price to compare a forecast with. */
async function whatIsKnown(
  run: BuiltinRun,
  id: string,
  { positions }: Portfolio,
  clockMs: number,
): Promise<Known | undefined> {
  const market = await run.call(getMarket, { id });
  if (market.status !== 'open' || midIn(market.depth) === undefined) return undefined;
  const signals = (await run.call(listSignals, { market: id, limit: 50 })).items;
  const held = (outcome: Outcome): number =>
    positions.find((each) => each.market === id && each.outcome === outcome)?.size ?? 0;
  return pricingInput({
    market: termsIn(market),
    depth: market.depth,
    candles: await recentCandles(run, id),
    signals: signals.map((signal) => ({
      ...signal,
      mid: signal.mid ?? undefined,
      atMs: signal.at.getTime(),
    })),
    position: { yes: held('yes'), no: held('no') },
    // The clock has moved on since the run read it, and what has been stored since is known too.
    nowMs: Math.max(clockMs, market.updatedAt.getTime(), ...signals.map(({ at }) => at.getTime())),
  });
}

export const quant: Role = {
  name: 'quant',
  queue: 'quant',
  permissions: [canOnDesk.forecast],
  async builtin(run) {
    const desk = await run.call(getDesk, {});
    const portfolio = await run.call(getPortfolio, {});
    const strategies = desk.strategies.flatMap(({ name }) => builtInStrategies.get(name) ?? []);
    const signalled: string[] = [];
    for (const id of causesOf(run, 'signal')) signalled.push((await run.call(getSignal, { id })).market);

    const markets = new Set([...signalled, ...(await marketsToLookAt(run))]);
    let forecasts = 0;
    for (const market of markets) {
      const input = await whatIsKnown(run, market, portfolio, desk.clock?.getTime() ?? 0);
      if (!input) continue;
      for (const strategy of strategies) {
        const result = runStrategy(strategy, input);
        if (result.kind === 'error') run.log(result.message);
        if (result.kind !== 'forecast') continue;
        await run.call(postForecast, {
          market,
          strategy: strategy.name,
          version: strategy.version,
          ...result.forecast,
        });
        run.log(`${input.market.title}: ${strategy.name}: ${result.forecast.reason}`);
        forecasts++;
      }
    }
    return `Looked at ${counted(markets.size, 'market')} and made ${counted(forecasts, 'forecast')}.`;
  },
};
