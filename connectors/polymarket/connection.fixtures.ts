import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { pino } from 'pino';
import { onTestFinished, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { parseDecimal } from '#base/money/index.ts';
import { OrderBook } from '#markets/book.ts';
import { sharedPath } from '#testing/needs.ts';
import { startPolymarketSimulator } from '../simulators/polymarket/index.ts';
import { connectPolymarket, readPolymarketKey } from './index.ts';

export const PRIVATE_KEY = `0x${'5a'.repeat(32)}`;

export const shared = (name) =>
  JSON.parse(readFileSync(sharedPath(`venues/polymarket/${name}.json`), 'utf8'));
export const payload = (name) => shared(`payloads/${name}`);
export const soon = (check) => vi.waitFor(check, { timeout: 8_000, interval: 10 });
export const levels = (...pairs) => pairs.map(([price, size]) => ({ price, size }));

const QUICK = { snapshotDeadlineMs: 2_000, skewMs: 20, tradePollMs: 50, heartbeatMs: 30, missingMs: 60 };
/** So that a test sees no chore but the one that it shortens. */
const SELDOM = { compareMs: 60_000, refreshMs: 60_000, holdMs: 60_000, postOnlyAfterRestartMs: 60_000 };

/** Sits before the simulator, to watch the wire and to answer or garble in its place. */
async function startWire(target) {
  const wire = {
    url: '',
    requests: [] as any[],
    sockets: [] as any[],
    answers: new Map<string, any>(),
    /** Gives what the connector hears in a frame's place, or undefined for nothing. */
    alter: (text): any => text,
    sent: (route) => wire.requests.filter((request) => request.route === route),
    socket: (name) => wire.sockets.findLast(({ path }) => path === `/ws/${name}`),
  };
  async function relay(incoming, outgoing) {
    const { method, headers } = incoming;
    const url = new URL(incoming.url, target);
    const body = await readText(incoming);
    const request = { route: `${method} ${url.pathname}`, query: url.searchParams, headers, body };
    wire.requests.push(request);
    const answer = await wire.answers.get(request.route)?.(request);
    if (answer) {
      outgoing.writeHead(answer.httpStatus ?? 200, answer.headers);
      return outgoing.end(typeof answer.body === 'string' ? answer.body : JSON.stringify(answer.body));
    }
    const reply = await fetch(url, { method, headers, body: body || undefined });
    const replyText = await reply.text();
    outgoing.writeHead(reply.status, Object.fromEntries(reply.headers)).end(replyText);
  }
  const server = createServer(
    (incoming, outgoing) => void relay(incoming, outgoing).catch(() => outgoing.destroy()),
  );
  new WebSocketServer({ server }).on('connection', (near, { url: path }) => {
    const far = new WebSocket(target.replace('http', 'ws') + path);
    const opened = new Promise((resolve) => far.on('open', resolve));
    const said: string[] = [];
    const inject = (frame) => near.send(typeof frame === 'string' ? frame : JSON.stringify(frame));
    wire.sockets.push({ path, said, inject });
    near.on('message', (data: Buffer) => {
      said.push(data.toString());
      void opened.then(() => far.send(data.toString()));
    });
    far.on('message', (data: Buffer) => [wire.alter(data.toString()) ?? []].flat().forEach(inject));
    near.on('close', () => far.terminate());
    far.on('error', () => undefined).on('close', () => near.terminate());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  wire.url = `http://127.0.0.1:${(server.address() as any).port}`;
  return { wire, server };
}

/** A connection to a frozen simulator, with all that its listener hears. */
export async function connect({
  walletType = 'deposit',
  heartbeat = false,
  timings = {},
  conditions = {},
}: any = {}) {
  const simulator = await startPolymarketSimulator({
    moving: false,
    conditions: { confirmMs: 90, ...conditions },
  });
  const { control } = simulator;
  const { wire, server } = await startWire(simulator.url);
  const heard = { events: [] as any[], reports: [] as any[], logs: [] as string[], reconnects: 0 };
  const key = walletType
    ? await readPolymarketKey({ privateKey: PRIVATE_KEY, walletType, heartbeat })
    : undefined;
  const connection = await connectPolymarket(
    { endpoint: wire.url, key, timings: { ...QUICK, ...SELDOM, ...timings } },
    {
      log: pino({}, { write: (line) => heard.logs.push(line) }),
      onMarketEvents: (events) => heard.events.push(...events),
      onReport: (report) => heard.reports.push(report),
      onReconnect: () => heard.reconnects++,
    },
  );
  onTestFinished(async () => {
    await connection.close();
    server.close().closeAllConnections();
    await simulator.close();
  });
  const { markets } = connection;
  const account = connection.account!;

  /** An open market that is 0.40 bid and 0.45 offered. */
  async function market(isWanted = ({ version, negRisk }): boolean => version === 'v1' && !negRisk) {
    const listed = control.markets().find((one) => one.status === 'open' && isWanted(one))!;
    control.setMarket(listed.marketId, { tick: '0.01', feeRate: '0.05', delaySeconds: 0 });
    control.setBook(listed.marketId, { bids: levels(['0.40', '100']), asks: levels(['0.45', '100']) });
    const [entry] = await markets.lookUp([listed.marketId]);
    return { ...listed, id: listed.marketId, entry: entry! };
  }

  async function prepare({ id, entry }, { price = '0.45', size = '10', type = 'ioc', ...more }: any = {}) {
    const expiry = type === 'rest' || type === 'post-only' ? { expiresAtMs: Date.now() + 600_000 } : {};
    const amounts = { price: parseDecimal(price), size: parseDecimal(size) };
    const terms = { marketId: id, outcome: 'yes', side: 'buy', type, ...amounts, ...expiry, ...more };
    const order = { id: randomUUID(), terms };
    const prepared = await account.prepare({ ...order, market: entry.market, reduces: false });
    return {
      ...order,
      ...JSON.parse(JSON.stringify(prepared)),
      atMs: Date.now(),
      sendByMs: Date.now() + 20_000,
    };
  }

  async function place(where, terms?) {
    const order = await prepare(where, terms);
    await account.send(order);
    return order;
  }

  function book(marketId) {
    const rebuilt = new OrderBook();
    for (const event of heard.events) {
      if (event.marketId === marketId && ['snapshot', 'level', 'gap'].includes(event.kind))
        rebuilt.apply(event);
    }
    return rebuilt;
  }

  async function follow() {
    const followed = await market();
    markets.follow([followed.entry]);
    await soon(() => {
      if (eventsOf('snapshot').length < 2) throw new Error("both tokens' snapshots have not come");
    });
    return followed;
  }

  async function listen() {
    account.listen();
    await soon(() => {
      if (!wire.socket('user')?.said.length) throw new Error('the user socket has not subscribed');
    });
    await account.backfill(Date.now());
  }

  const eventsOf = (kind) => heard.events.filter((event) => event.kind === kind);
  const fills = () => heard.reports.flatMap((report) => report.fill ?? []);
  const last = (order) =>
    heard.reports.findLast(
      ({ orderId, venueOrderId }) => orderId === order.id || venueOrderId === order.venueOrderId,
    );
  const helpers = { market, prepare, place, follow, listen, book, eventsOf, fills, last };
  return { control, wire, heard, connection, markets, account, key: key!, ...helpers };
}
