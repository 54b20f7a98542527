import { ONE } from '#base/money/index.ts';
import { MarketBoard } from '#markets/board.ts';
import { midOf } from '#markets/book.ts';
import { extendCandle } from '#markets/candles.ts';
import { feeFor, grossOf } from '#markets/fees.ts';
import { mirrorPrice } from '#markets/order.ts';
import { builtInStrategies } from './built-in/index.ts';
import { pricingInput } from './pricing/input.ts';
import { runStrategy } from './pricing/run.ts';
import { pricingTrigger } from './pricing/trigger.ts';
import { signalFromCandles } from './research/activity.ts';
import { signalFromNews } from './research/news.ts';
import { levelsFacing } from './trading/edge.ts';
import { defaultSizingSettings } from './trading/settings.ts';
import { sizeOrder } from './trading/sizing.ts';
import { reviewOrder } from './trading/upkeep.ts';

const BANKROLL = 10_000 * ONE;
const ORDER_LOSS_MAX = 500 * ONE;
const EVENT_UNAPPROVED_MAX = 200 * ONE;

/**
 * Folds a feed through research, pricing, sizing and upkeep. Each of the three agents acts `hopMs` after it
 * is woken. An order past the event's threshold waits `approveAfterMs`. Fills take the book as it stands.
 */
export async function foldDesk(feed, { untilMs = Infinity, hopMs, approveAfterMs }) {
  const board = new MarketBoard();
  const states = new Map();
  const unapprovedByEvent = new Map();
  const log = { signals: [], orders: [], settlements: [], pricings: 0 };
  const tasks = [];
  let nowMs = 0;

  function later(delayMs, run) {
    const atMs = nowMs + delayMs;
    tasks.splice(tasks.findLastIndex((task) => task.atMs <= atMs) + 1, 0, { atMs, run });
  }

  function wake(state, agent) {
    if (state.woken.has(agent)) return;
    state.woken.add(agent);
    later(hopMs, () => {
      state.woken.delete(agent);
      if (state.listing.status === 'open') agent(state);
    });
  }

  const midIn = ({ listing }) => midOf(listing.book.bid, listing.book.ask);
  const depthIn = ({ listing }) => listing.book.depth(10);
  const activityIn = ({ candles, signals }) => signalFromCandles({ candles, earlier: signals, nowMs });
  const isDue = (state) =>
    pricingTrigger(state.priced, { nowMs, mid: midIn(state), hasNewSignal: state.hasNewSignal });

  function research(state) {
    const { market } = state.listing;
    const found = state.news
      .splice(0)
      .map((item) => signalFromNews({ item, market, mid: midIn(state), nowMs }));
    for (const signal of [...found, activityIn(state)]) {
      if (!signal || state.signals.some(({ key }) => key === signal.key)) continue;
      const stored = { ...signal, id: `${market.id}/${signal.key}`, marketId: market.id };
      state.signals.push(stored);
      log.signals.push(stored);
      state.hasNewSignal = true;
      wake(state, quant);
    }
  }

  function quant(state) {
    if (!isDue(state)) return;
    log.pricings++;
    state.priced = { atMs: nowMs, mid: midIn(state) };
    state.hasNewSignal = false;
    const input = pricingInput({ ...state, market: state.listing.market, depth: depthIn(state), nowMs });
    for (const strategy of builtInStrategies.values()) {
      const result = runStrategy(strategy, input);
      if (result.kind === 'error') throw new Error(result.message);
      if (result.kind === 'no_opinion') continue;
      state.forecasts.set(strategy.name, { ...result.forecast, mid: midIn(state) });
      state.unread.add(strategy.name);
      wake(state, trader);
    }
  }

  function trader(state) {
    const { market } = state.listing;
    const depth = depthIn(state);
    for (const order of state.waiting) {
      const { probability } = state.forecasts.get(order.strategy);
      const upkeep = reviewOrder({ order: order.terms, market, depth, probability });
      if (upkeep.action === 'keep') continue;
      order.withdrawn = upkeep.code;
      release(state, order);
    }
    for (const strategy of state.unread) {
      const forecast = state.forecasts.get(strategy);
      const sizing = sizeOrder({
        probability: forecast.probability,
        forecastMid: forecast.mid,
        market,
        depth,
        bankroll: BANKROLL,
        staked: state.staked,
        lossMax: ORDER_LOSS_MAX,
        nowMs,
        settings: defaultSizingSettings,
      });
      if (sizing.kind === 'order') propose(state, { ...sizing, market, strategy, forecast, atMs: nowMs });
    }
    state.unread.clear();
  }

  function propose(state, order) {
    const unapproved = (unapprovedByEvent.get(order.market.eventId) ?? 0) + order.worstLoss;
    Object.assign(order, { held: unapproved > EVENT_UNAPPROVED_MAX, filled: 0 });
    log.orders.push(order);
    if (!order.held) {
      unapprovedByEvent.set(order.market.eventId, unapproved);
      return fill(state, order);
    }
    state.waiting.add(order);
    state.staked[order.terms.outcome] += order.worstLoss;
    later(approveAfterMs, () => {
      if (release(state, order) && state.listing.status === 'open') fill(state, order);
    });
  }

  function release(state, order) {
    const wasWaiting = state.waiting.delete(order);
    if (wasWaiting) state.staked[order.terms.outcome] -= order.worstLoss;
    return wasWaiting;
  }

  function fill(state, order) {
    const { terms } = order;
    for (const [price, offered] of levelsFacing(terms, depthIn(state))) {
      if (price > terms.price) break;
      const size = Math.min(offered, terms.size - order.filled);
      const execution = { side: 'buy', price, size, liquidity: 'taker' };
      const cost = grossOf(execution) + feeFor(order.market.fees, execution);
      order.filled += size;
      state.position[terms.outcome] += size;
      state.staked[terms.outcome] += cost;
      state.spent += cost;
    }
  }

  function stateOf(listing) {
    if (!states.has(listing)) {
      states.set(listing, {
        listing,
        candles: [],
        news: [],
        signals: [],
        hasNewSignal: false,
        forecasts: new Map(),
        unread: new Set(),
        woken: new Set(),
        waiting: new Set(),
        position: { yes: 0, no: 0 },
        staked: { yes: 0, no: 0 },
        spent: 0,
        checkedAtMs: 0,
      });
    }
    return states.get(listing);
  }

  function observe(state, event) {
    const mid = midIn(state);
    if (mid === undefined) return;
    const candle = extendCandle(state.candles.at(-1), nowMs, mid, event.kind === 'trade' ? event.size : 0);
    if (state.candles.at(-1)?.startMs === candle.startMs) state.candles.pop();
    if (state.candles.push(candle) > 120) state.candles.shift();
    if (isDue(state)) wake(state, quant);
    if (nowMs - state.checkedAtMs < 1_000) return;
    state.checkedAtMs = nowMs;
    if (activityIn(state)) wake(state, research);
  }

  function settle({ position, spent }, { marketId, payout }) {
    const paid = (position.yes * payout + position.no * mirrorPrice('no', payout)) / ONE;
    log.settlements.push({ marketId, atMs: nowMs, profit: paid - spent });
  }

  for await (const events of feed) {
    for (const event of events) {
      if (event.atMs > untilMs) return log;
      while (tasks[0]?.atMs < event.atMs) {
        const task = tasks.shift();
        nowMs = task.atMs;
        task.run();
      }
      nowMs = event.atMs;
      if (event.kind === 'news') {
        for (const state of event.item.marketIds.map((id) => stateOf(board.get(id)))) {
          state.news.push(event.item);
          wake(state, research);
        }
        continue;
      }
      const listing = board.apply(event);
      if (listing) (event.kind === 'settled' ? settle : observe)(stateOf(listing), event);
    }
  }
  return log;
}
