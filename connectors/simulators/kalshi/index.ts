import { Faults } from '../common/faults.ts';
import { arrangeMarkets, MOVE_INTERVAL_MS, moveMarkets } from '../common/moving-markets.ts';
import { defaultSeed, type SimulatorOptions } from '../common/options.ts';
import { startServer } from '../common/server.ts';
import { StateFile } from '../common/state-file.ts';
import { controlOf, type KalshiControl } from './control/index.ts';
import { rejection } from './errors.ts';
import { Exchange } from './exchange/exchange.ts';
import { listCombo, stageOf } from './exchange/listings.ts';
import { expireOrders } from './exchange/orders.ts';
import { type State, stateVersion } from './exchange/state.ts';
import { newState } from './exchange/users.ts';
import { accountRoutes } from './rest/account-routes.ts';
import { Api, restRoot } from './rest/api.ts';
import { cashRoutes } from './rest/cash-routes.ts';
import { historyRoutes } from './rest/history-routes.ts';
import { marketRoutes } from './rest/market-routes.ts';
import { orderRoutes } from './rest/order-routes.ts';
import { portfolioRoutes } from './rest/portfolio-routes.ts';
import { socketRoute } from './socket/route.ts';

export interface KalshiSimulatorOptions extends SimulatorOptions {
  /** Default 10,000, as at Kalshi. */
  readonly pingIntervalMs?: number;
}

export interface KalshiSimulator {
  /** Ends in `/trade-api/v2`. */
  readonly url: string;
  readonly keyId: string;
  /** An RSA key in PEM. */
  readonly privateKey: string;
  readonly control: KalshiControl;
  close(): Promise<void>;
}

export async function startKalshiSimulator(options: KalshiSimulatorOptions = {}): Promise<KalshiSimulator> {
  const { seed = defaultSeed, moving = true, pingIntervalMs = 10_000 } = options;
  const faults = new Faults(seed, options.faults, options.faultDelayMs);
  const file = new StateFile<State>(options.stateFile, 'Kalshi', stateVersion);
  const exchange = new Exchange(file.load() ?? newState(seed), file, faults);
  const { world, listings, defaultKey } = exchange.state;
  const stage = stageOf(exchange);
  const step = (): void =>
    exchange.change(() => {
      expireOrders(exchange);
      if (moving) moveMarkets(world, stage, Date.now());
    });

  if (listings.length === 0) {
    exchange.change(() => {
      arrangeMarkets(world, stage, Date.now());
      listCombo(exchange);
    });
  }
  step();

  const api = new Api(exchange);
  const server = await startServer({
    port: options.port,
    faults,
    // History comes first, or `/markets/trades` would be read as a ticker.
    routes: [historyRoutes, marketRoutes, orderRoutes, portfolioRoutes, cashRoutes, accountRoutes].flatMap(
      (routes) => routes(api),
    ),
    sockets: [socketRoute(api, pingIntervalMs)],
    replies: {
      notFound: rejection(404, 'not_found').reply,
      rateLimited: rejection(429, 'too_many_requests').reply,
      serverError: rejection(500, 'internal_server_error').reply,
      // Kalshi has no 425.
      restarting: rejection(503, 'service_unavailable').reply,
    },
  });
  const timer = setInterval(step, MOVE_INTERVAL_MS);
  return {
    url: server.origin + restRoot,
    ...defaultKey,
    control: controlOf(api, faults, () => server.dropSockets()),
    async close(): Promise<void> {
      clearInterval(timer);
      await server.close();
    },
  };
}
