import { Refusal } from '#base/errors.ts';
import type { Market } from '#markets/market.ts';
import type {
  Diagnosis,
  FeedHealth,
  PastCandle,
  Span,
  VenueConnection,
  VenueListener,
} from '../venue/connection.ts';
import { Catalogue, cataloguedOf } from './catalogue.ts';
import { diagnoseAccount, diagnosePublic } from './diagnose.ts';
import { MarketSearch } from './discovery.ts';
import { endpointOf, type Timings } from './endpoints.ts';
import { Feed } from './feed.ts';
import { readCandles } from './history.ts';
import type { PolymarketKey } from './key.ts';
import { Link } from './link.ts';
import { PublicApi } from './rest.ts';

export { readPolymarketKey, type PolymarketKey } from './key.ts';

export interface PolymarketOptions {
  /** `production`, or one base URL that serves every route. */
  readonly endpoint: string;
  readonly key?: PolymarketKey | undefined;
  readonly timings?: Partial<Timings>;
}

const WORST_FIRST: readonly FeedHealth['state'][] = ['blocked', 'down', 'connecting', 'streaming'];

const NO_KEY: Diagnosis = {
  check: 'key',
  status: 'warning',
  detail: 'There is no key, so Polymarket gives prices only.',
  remedy: "To trade, add the wallet's private key.",
};

export async function connectPolymarket(
  options: PolymarketOptions,
  listener: VenueListener,
): Promise<VenueConnection> {
  const { key } = options;
  const endpoint = endpointOf(options.endpoint);
  const link = new Link({ ...endpoint, timings: { ...endpoint.timings, ...options.timings } }, listener);
  const api = new PublicApi(link);
  const catalogue = new Catalogue(link, api);
  const feed = new Feed(link, api, catalogue);
  // The signing libraries are heavy: a desk without a key never loads them, and no order waits for them.
  const account = key && new (await import('./account.ts')).PolymarketAccount(link, api, catalogue, key);

  async function candles({ id }: Market, span: Span, periodMinutes: number): Promise<PastCandle[]> {
    const listing = await catalogue.find(id);
    if (!listing) throw new Refusal('not_found', `there is no market ${id}.`);
    return readCandles(api, listing.tokens.yes, span, periodMinutes * 60_000);
  }

  return {
    markets: {
      discover: (selection, during) =>
        link.refusing(new MarketSearch(link, api, catalogue, during).run(selection)),
      lookUp: async (marketIds) => (await link.refusing(catalogue.lookUp(marketIds))).map(cataloguedOf),
      candles: (market, span, periodMinutes) => link.refusing(candles(market, span, periodMinutes)),
      follow: (markets) => feed.follow(markets),
    },
    account,
    health(): FeedHealth {
      const healths = [...(account?.healths ?? []), ...feed.healths];
      const [worst] = healths.sort((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state));
      return worst ?? { state: 'connecting', detail: 'No open market is followed.' };
    },
    diagnose: async () => [
      ...(await diagnosePublic(link, api, key !== undefined)),
      ...(key && account ? await diagnoseAccount(link, api, account, key) : [NO_KEY]),
    ],
    close: () => link.close(),
  };
}
