import type { FeedHealth, VenueConnection, VenueListener } from '../venue/connection.ts';
import { KalshiAccount } from './account/account.ts';
import { KalshiClient } from './api/client.ts';
import { hostsOf } from './api/hosts.ts';
import type { KalshiKey } from './api/key.ts';
import { defaultPace, type Pace } from './api/pace.ts';
import { diagnose } from './checks/diagnose.ts';
import { KalshiMarkets } from './markets/feed.ts';

export interface KalshiOptions {
  /** `production`, `demo`, or a URL that ends in /trade-api/v2. */
  readonly endpoint: string;
  readonly key?: KalshiKey | undefined;
  readonly pace?: Partial<Pace> | undefined;
}

function silentAfter(signal: AbortSignal, listener: VenueListener): VenueListener {
  const log = listener.log;
  signal.addEventListener('abort', () => (log.level = 'silent'));
  return {
    log,
    onMarketEvents: (events) => void (signal.aborted || listener.onMarketEvents(events)),
    onReport: (report) => void (signal.aborted || listener.onReport(report)),
    onReconnect: () => void (signal.aborted || listener.onReconnect()),
  };
}

export function connectKalshi(
  { endpoint, key, pace }: KalshiOptions,
  listener: VenueListener,
): VenueConnection {
  const closing = new AbortController();
  const client = new KalshiClient(hostsOf(endpoint), key, { ...defaultPace, ...pace }, closing.signal);
  const heard = silentAfter(closing.signal, listener);
  const markets = new KalshiMarkets(client, heard, key !== undefined);
  const account = key && new KalshiAccount(client, key, markets, heard);
  return {
    markets,
    account,
    health(): FeedHealth {
      if (client.blocked) return { state: 'blocked', detail: client.blocked };
      const parts = [markets.health(), account?.health()].filter((part) => part !== undefined);
      const worst =
        parts.find(({ state }) => state === 'down') ?? parts.find(({ state }) => state === 'connecting');
      return worst ?? parts[0] ?? { state: 'connecting', detail: 'nothing is followed yet' };
    },
    diagnose: () => diagnose(client, key),
    async close(): Promise<void> {
      closing.abort();
      await Promise.all([markets.stop(), account?.stop()]);
    },
  };
}
