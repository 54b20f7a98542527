import { Refusal } from '#base/errors.ts';

export interface Hosts {
  readonly environment: 'production' | 'demo' | 'custom';
  readonly restUrl: string;
  readonly socketUrl: string;
}

const REST_PATH = '/trade-api/v2';
const SOCKET_PATH = '/trade-api/ws/v2';
const DOMAINS = { production: 'kalshi.com', demo: 'demo.kalshi.co' };

export function hostsOf(endpoint: string): Hosts {
  if (endpoint === 'production' || endpoint === 'demo') {
    return {
      environment: endpoint,
      restUrl: `https://external-api.${DOMAINS[endpoint]}${REST_PATH}`,
      socketUrl: `wss://external-api-ws.${DOMAINS[endpoint]}${SOCKET_PATH}`,
    };
  }
  const url = URL.parse(endpoint.trim().replace(/\/$/, ''));
  const restUrl = url && url.origin + url.pathname;
  if (!restUrl?.startsWith('http') || restUrl !== url?.href || !restUrl.endsWith(REST_PATH)) {
    const expected = `production, demo, or a URL that ends in ${REST_PATH} and holds no password`;
    throw new Refusal('invalid_input', `endpoint: it should be ${expected}.`);
  }
  const socketUrl = `ws${restUrl.slice('http'.length, -REST_PATH.length)}${SOCKET_PATH}`;
  return { environment: 'custom', restUrl, socketUrl };
}

/** Also when production is given by its URL. */
export const isProduction = ({ restUrl }: Hosts): boolean =>
  /(^|\.)kalshi\.com\.?$/.test(new URL(restUrl).hostname);
