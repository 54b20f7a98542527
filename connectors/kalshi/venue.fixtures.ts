import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { pino } from 'pino';
import { onTestFinished, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { MarketBoard } from '#markets/board.ts';
import { marketWithDefaults } from '#markets/market.ts';
import { uniformGrid } from '#markets/price-grid.ts';
import { connectKalshi, readKalshiKey } from './index.ts';

export const key = readKalshiKey({
  keyId: 'b1946ac9-2492-4234-9c0f-6f1d2a7e5c11',
  privateKey: generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }),
});
export const pace = { anonymousCallsPerSecond: 500, balanceCallsPerSecond: 500, bookPollMs: 20, rereadMs: 5 };
export const until = (check) => vi.waitFor(check, { timeout: 5_000, interval: 5 });
export const iso = (offsetMs) => new Date(Date.now() + offsetMs).toISOString();
export const DAY_MS = 86_400_000;
const CLOSE = iso(DAY_MS);

export const marketRow = (ticker, more = {}) => ({
  ticker,
  event_ticker: 'RAIN-26',
  yes_sub_title: ticker,
  status: 'active',
  result: '',
  open_time: iso(-300 * DAY_MS),
  close_time: CLOSE,
  exchange_index: 0,
  price_ranges: [{ start: '0.0000', end: '1.0000', step: '0.0100' }],
  volume_24h_fp: '10.00',
  volume_fp: '100.00',
  ...more,
});
export const eventRow = (more = {}) => ({
  event_ticker: 'RAIN-26',
  series_ticker: 'RAIN',
  title: 'Where will it rain?',
  mutually_exclusive: true,
  ...more,
});
export const seriesRow = (more = {}) => ({
  ticker: 'RAIN',
  category: 'Climate',
  tags: ['Daily weather'],
  fee_type: 'quadratic',
  fee_multiplier: 1,
  ...more,
});
export const orderRow = (orderId, more = {}) => ({
  order_id: 'v-1',
  client_order_id: orderId,
  status: 'resting',
  fill_count_fp: '0.00',
  subaccount_number: 0,
  ...more,
});
export const fillRow = (more = {}) => ({
  trade_id: 't-1',
  order_id: 'v-1',
  ticker: 'A',
  book_side: 'bid',
  yes_price_dollars: '0.4000',
  count_fp: '10.00',
  fee_cost: '0.168000',
  is_taker: true,
  created_time: iso(0),
  ...more,
});
export const error = (status, code, details) => [status, { error: { code, message: code, details } }];
export const market = marketWithDefaults('kalshi:A', 'kalshi', { grid: uniformGrid(10_000) });
export const terms = {
  marketId: market.id,
  outcome: 'yes',
  side: 'buy',
  price: 400_000,
  size: 10e6,
  type: 'ioc',
};

/** A connection, with all that its listener has heard. */
export function connect(options) {
  const heard = { events: [], reports: [] as any[], lines: [], reconnects: 0, board: new MarketBoard() };
  const log = pino({ level: 'trace' }, { write: (line) => heard.lines.push(line) });
  const connection = connectKalshi(options, {
    log,
    onMarketEvents: (events) => events.forEach((event) => heard.board.apply(event, heard.events.push(event))),
    onReport: (report) => heard.reports.push(report),
    onReconnect: () => heard.reconnects++,
  });
  onTestFinished(() => connection.close());
  const { account, markets } = connection;
  async function prepared(changes = {}, { reduces = false, market: listed = market, ...more } = {}) {
    const order = { id: randomUUID(), terms: { ...terms, marketId: listed.id, ...changes } };
    const request = await account.prepare({ ...order, market: listed, reduces });
    return { ...order, ...structuredClone(request), atMs: Date.now(), sendByMs: Date.now() + 5_000, ...more };
  }
  return Object.assign(heard, { connection, account, markets, prepared, log });
}

const matching = (rows, query) =>
  rows.filter(
    (row) =>
      (!query.tickers || query.tickers.split(',').includes(row.ticker ?? row.event_ticker)) &&
      (!query.event_ticker || query.event_ticker === row.event_ticker),
  );

/** A Kalshi on loopback that says whatever a test tells it to, however wrong. A route gives a body or `[status, body]`. */
export async function scripted({ keyless = false, subaccount = 0, ...paceChanges } = {}) {
  const data = {
    markets: [marketRow('A'), marketRow('B')],
    archived: [],
    events: [eventRow()],
    series: [seriesRow()],
  };
  const book = { yes_dollars: [['0.4000', '5.00']], no_dollars: [['0.5500', '7.00']] };
  const routes = {
    'GET /markets': ({ query }) => ({ markets: matching(data.markets, query), cursor: '' }),
    'GET /historical/markets': ({ query }) => ({ markets: matching(data.archived, query) }),
    'GET /historical/cutoff': {
      market_settled_ts: iso(-90 * DAY_MS),
      trades_created_ts: iso(-90 * DAY_MS),
      orders_updated_ts: iso(-14 * DAY_MS),
    },
    'GET /events': ({ query }) => ({ events: matching(data.events, query), cursor: null }),
    'GET /series': () => ({ series: data.series }),
    'GET /series/RAIN': () => ({ series: data.series[0] }),
    'GET /markets/orderbooks': { orderbooks: ['A', 'B'].map((ticker) => ({ ticker, orderbook_fp: book })) },
    'GET /exchange/status': { exchange_active: true, trading_active: true },
    'GET /exchange/user_data_timestamp': () => ({ as_of_time: iso(0) }),
    'GET /portfolio/balance': {
      balance_dollars: '50.0000',
      balance_breakdown: [{ exchange_index: 0, balance: '50' }],
    },
    'GET /portfolio/positions': { market_positions: [] },
    'GET /portfolio/orders': { orders: [] },
    'GET /portfolio/fills': { fills: [] },
    'GET /portfolio/settlements': { settlements: [] },
    'POST /portfolio/events/orders': [201, { order_id: 'v-1', fill_count: '0.00', remaining_count: '10.00' }],
  };
  const requests = [];
  async function serve(incoming, response) {
    const { pathname, searchParams } = new URL(incoming.url, 'http://localhost');
    const written = await text(incoming);
    const { method, headers } = incoming;
    const path = pathname.replace('/trade-api/v2', '');
    const query = Object.fromEntries(searchParams);
    const request = {
      method,
      path,
      searchParams,
      query,
      headers,
      body: written ? JSON.parse(written) : undefined,
    };
    requests.push(request);
    const route = routes[`${method} ${path}`] ?? error(404, 'not_found');
    const answer = typeof route === 'function' ? route(request, response) : route;
    if (answer === undefined) return;
    const [status, body] = Array.isArray(answer) ? answer : [200, answer];
    response.writeHead(status).end(typeof body === 'string' ? body : JSON.stringify(body));
  }
  const server = createServer(
    (incoming, response) => void serve(incoming, response).catch(() => response.destroy()),
  );
  const commands = [];
  const sockets = new WebSocketServer({ server }).on('connection', (socket) => {
    let sid = 0;
    socket.on('message', (message) => {
      const { id, cmd, params } = JSON.parse(Buffer.from(message).toString());
      commands.push({ cmd, ...params });
      for (const channel of params.channels ?? []) {
        socket.send(JSON.stringify({ id, type: 'subscribed', msg: { channel, sid: ++sid } }));
      }
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets.clients) socket.terminate();
    server.close().closeAllConnections();
  });
  const endpoint = `http://127.0.0.1:${server.address().port}/trade-api/v2`;
  const desk = connect({
    endpoint,
    key: keyless ? undefined : { ...key, subaccount },
    pace: { ...pace, ...paceChanges },
  });
  return Object.assign(desk, {
    data,
    routes,
    requests,
    commands,
    sockets,
    push(...frames) {
      for (const frame of frames) {
        for (const socket of sockets.clients)
          socket.send(typeof frame === 'string' ? frame : JSON.stringify(frame));
      }
    },
    async follow(...tickers) {
      desk.markets.follow(await desk.markets.lookUp(tickers.map((ticker) => `kalshi:${ticker}`)));
      await until(() => {
        if (desk.connection.health().state !== (keyless ? 'polling' : 'streaming'))
          throw new Error('not yet');
      });
    },
  });
}
