import { Refusal } from '#base/errors.ts';

export interface Hosts {
  readonly clob: string;
  readonly gamma: string;
  readonly data: string;
  readonly sockets: string;
  readonly geoblock: string;
}

export interface Timings {
  readonly requestMs: number;
  readonly pingMs: number;
  readonly snapshotDeadlineMs: number;
  /** The pause between comparisons of the streamed books with the REST ones. */
  readonly compareMs: number;
  /** How far apart the socket and REST may show the same change. */
  readonly skewMs: number;
  /** The pause between readings of terms, status and results, and of the account's standing. */
  readonly refreshMs: number;
  readonly tradePollMs: number;
  readonly heartbeatMs: number;
  /** How long an order must stay missing before a person is asked. */
  readonly missingMs: number;
  readonly readLagMs: number;
  /** How long to stop after the venue has turned an order away without saying for how long. */
  readonly holdMs: number;
  readonly postOnlyAfterRestartMs: number;
}

export interface Endpoint {
  readonly environment: 'production' | 'custom';
  readonly hosts: Hosts;
  readonly timings: Timings;
}

const PRODUCTION: Endpoint = {
  environment: 'production',
  hosts: {
    clob: 'https://clob.polymarket.com',
    gamma: 'https://gamma-api.polymarket.com',
    data: 'https://data-api.polymarket.com',
    sockets: 'wss://ws-subscriptions-clob.polymarket.com/ws',
    geoblock: 'https://polymarket.com/api/geoblock',
  },
  timings: {
    requestMs: 10_000,
    pingMs: 10_000,
    snapshotDeadlineMs: 10_000,
    compareMs: 10_000,
    skewMs: 1_500,
    refreshMs: 60_000,
    tradePollMs: 5_000,
    heartbeatMs: 5_000,
    missingMs: 10_000,
    readLagMs: 120_000,
    holdMs: 30_000,
    postOnlyAfterRestartMs: 120_000,
  },
};

/** A server at a given URL is usually a simulator, with no chain and no caches to wait for. */
const CUSTOM_TIMINGS: Timings = {
  ...PRODUCTION.timings,
  snapshotDeadlineMs: 3_000,
  compareMs: 1_500,
  skewMs: 300,
  refreshMs: 2_000,
  tradePollMs: 1_000,
  missingMs: 3_000,
  readLagMs: 5_000,
  holdMs: 3_000,
  postOnlyAfterRestartMs: 3_000,
};

export function endpointOf(name: string): Endpoint {
  if (name === 'production') return PRODUCTION;
  const url = URL.parse(name);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
    throw new Refusal('invalid_input', 'endpoint: give "production" or a plain http or https base URL.');
  }
  const base = url.href.replace(/\/+$/, '');
  const hosts = {
    clob: base,
    gamma: `${base}/gamma`,
    data: `${base}/data-api`,
    sockets: `${base.replace(/^http/, 'ws')}/ws`,
    geoblock: `${base}/api/geoblock`,
  };
  return { environment: 'custom', hosts, timings: CUSTOM_TIMINGS };
}
