import { EventEmitter } from 'node:events';
import { Faults } from '../common/faults.ts';
import { arrangeMarkets, MOVE_INTERVAL_MS, moveMarkets } from '../common/moving-markets.ts';
import { defaultSeed, type SimulatorOptions } from '../common/options.ts';
import type { Route } from '../common/routes.ts';
import { startServer } from '../common/server.ts';
import { StateFile } from '../common/state-file.ts';
import { usualConditions, type Conditions } from './conditions.ts';
import { controlOf, type PolymarketControl } from './control.ts';
import { meetDeadlines, redeemDue } from './exchange/deadlines.ts';
import { stageOf } from './exchange/stage.ts';
import { accountRoutes } from './rest/account.ts';
import { authRoutes } from './rest/auth.ts';
import { dataRoutes } from './rest/data-api.ts';
import { gammaRoutes } from './rest/gamma.ts';
import { publicRoutes } from './rest/public.ts';
import { limitByAddress } from './rest/rate-limits.ts';
import { restartingReply, tradingRoutes } from './rest/trading.ts';
import { MarketSocket } from './sockets/market.ts';
import { userSocket } from './sockets/user.ts';
import type { State, Venue } from './state.ts';

const STATE_VERSION = 1;
const DEADLINE_INTERVAL_MS = 25;

export interface PolymarketSimulatorOptions extends SimulatorOptions {
  readonly conditions?: Partial<Conditions>;
}

export interface PolymarketSimulator {
  /** The CLOB is at its root, Gamma under /gamma, the Data API under /data-api and the sockets under /ws. */
  readonly url: string;
  readonly control: PolymarketControl;
  close(): Promise<void>;
}

function newState(seed: number): State {
  const world = { venue: 'polymarket', seed, originMs: Date.now() } as const;
  return {
    world,
    markets: {},
    keys: {},
    wallets: {},
    soleWalletTypes: {},
    orders: {},
    trades: [],
    serial: 0,
  };
}

export async function startPolymarketSimulator(
  options: PolymarketSimulatorOptions = {},
): Promise<PolymarketSimulator> {
  const { seed = defaultSeed, moving = true } = options;
  const file = new StateFile<State>(options.stateFile, 'Polymarket', STATE_VERSION);
  const saved = file.load();
  const state = saved ?? newState(seed);
  const conditions = { ...usualConditions(moving), ...options.conditions };
  const venue: Venue = {
    state,
    conditions,
    faults: new Faults(seed, options.faults, options.faultDelayMs),
    events: new EventEmitter(),
    nowMs: () => Date.now() + conditions.clockAheadMs,
    historyEndMs: () => (moving ? venue.nowMs() : state.world.originMs),
  };
  const stage = stageOf(venue);
  if (moving || !saved) arrangeMarkets(state.world, stage, venue.historyEndMs());

  // The house's quotes follow from the seed and public reads change nothing, so neither is worth a write.
  let isUnsaved = true;
  const markUnsaved = (): void => void (isUnsaved = true);
  const save = (): void => {
    file.save(state);
    isUnsaved = false;
  };
  const saveIfNeeded = (): void => (isUnsaved ? save() : undefined);
  for (const event of ['order', 'trade', 'listed', 'resolved'] as const) venue.events.on(event, markUnsaved);
  const privateRoutes = [authRoutes, tradingRoutes, accountRoutes]
    .flatMap((routesOf) => routesOf(venue))
    .map((route): Route => ({
      ...route,
      handle(request) {
        if (!route.path.startsWith('/data/')) markUnsaved();
        return route.handle(request);
      },
    }));
  const openRoutes = [publicRoutes, gammaRoutes, dataRoutes].flatMap((routesOf) => routesOf(venue));
  save();

  const server = await startServer({
    port: options.port,
    faults: venue.faults,
    routes: limitByAddress(venue, [...privateRoutes, ...openRoutes]),
    sockets: [new MarketSocket(venue), userSocket(venue)],
    replies: {
      notFound: { status: 404, body: { error: 'not found' } },
      rateLimited: { status: 429, body: { error: 'Too Many Requests' }, headers: { 'Retry-After': '1' } },
      serverError: { status: 500, body: { error: 'order timed out' } },
      restarting: restartingReply,
    },
    beforeReply: saveIfNeeded,
  });
  const timers = [
    setInterval(() => {
      meetDeadlines(venue);
      saveIfNeeded();
    }, DEADLINE_INTERVAL_MS),
    setInterval(() => {
      if (moving) moveMarkets(state.world, stage, venue.nowMs());
      if (redeemDue(venue)) markUnsaved();
    }, MOVE_INTERVAL_MS),
  ];
  return {
    url: server.origin,
    control: controlOf(venue, { save, dropSockets: () => server.dropSockets() }),
    async close(): Promise<void> {
      timers.forEach(clearInterval);
      await server.close();
      saveIfNeeded();
    },
  };
}
