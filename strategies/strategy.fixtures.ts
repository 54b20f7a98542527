import { CENT, ONE } from '#base/money/index.ts';
import { marketWithDefaults } from '#markets/market.ts';
import { uniformGrid } from '#markets/price-grid.ts';
import { pricingInput } from './pricing/input.ts';
import { defaultsOf } from './pricing/parameters.ts';

export const MINUTE = 60_000;
export const NOW = Date.UTC(2030, 0, 1, 12);

export const market = marketWithDefaults('kalshi:TEST', 'kalshi', { grid: uniformGrid(CENT) });

/** Five levels a side, a cent apart, from best prices in cents. */
export function depthAt(bid, ask, contracts = 10_000) {
  const ladder = (best, step) =>
    [0, 1, 2, 3, 4]
      .map((rank) => [Math.round((best + rank * step) * CENT), contracts * ONE])
      .filter(([price]) => price > 0 && price < ONE);
  return { bids: ladder(bid, -1), asks: ladder(ask, 1) };
}

/** A candle a minute from closes in cents, the last of them starting at NOW. */
export function candlesOf(closes, contractsAt = (_index) => 10) {
  return closes.map((cents, index) => {
    const close = Math.round(cents * CENT);
    const startMs = NOW - (closes.length - 1 - index) * MINUTE;
    return { startMs, open: close, high: close, low: close, close, volume: contractsAt(index) * ONE };
  });
}

export const flat = (cents, minutes) => Array(minutes).fill(cents);

export function signalWith(terms = {}) {
  const signal = { id: 's1', kind: 'news', direction: 'yes', strength: 1, summary: 'Good news.' };
  return { ...signal, mid: 50 * CENT, atMs: NOW, ...terms };
}

export function inputWith(facts = {}) {
  const quiet = { market, depth: depthAt(49, 51), candles: [], signals: [], position: { yes: 0, no: 0 } };
  return pricingInput({ ...quiet, nowMs: NOW, ...facts });
}

/** What a strategy says of these facts, with its default parameters but for those given. */
export function answerOf(strategy, facts = {}, params = {}) {
  return strategy.price({ ...inputWith(facts), params: { ...defaultsOf(strategy.params), ...params } });
}
