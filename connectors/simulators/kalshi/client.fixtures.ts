import { constants, createPrivateKey, sign } from 'node:crypto';
import { once } from 'node:events';
import { expect, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { startKalshiSimulator } from './index.ts';

export const ORDERS = '/portfolio/events/orders';
/** On shard 0, with a cent grid and no maker fee. */
export const SNOW = 'SIMSNOW-S1-Y';
/** On shard 3, with half fees. */
export const REGATTA = 'SIMREGATTA-S1-Y';

export function signed(key, method, path, { atMs = Date.now(), saltLength = 32 } = {}) {
  const privateKey = createPrivateKey(key.privateKey);
  const text = Buffer.from(`${atMs}${method}${path}`);
  const signature =
    privateKey.asymmetricKeyType === 'rsa'
      ? sign('sha256', text, { key: privateKey, padding: constants.RSA_PKCS1_PSS_PADDING, saltLength })
      : sign(null, text, privateKey);
  return {
    'KALSHI-ACCESS-KEY': key.keyId,
    'KALSHI-ACCESS-TIMESTAMP': String(atMs),
    'KALSHI-ACCESS-SIGNATURE': signature.toString('base64'),
  };
}

export function orderBody(terms = {}) {
  return {
    ticker: SNOW,
    side: 'bid',
    count: '10',
    price: '0.30',
    time_in_force: 'good_till_canceled',
    self_trade_prevention_type: 'taker_at_cross',
    ...terms,
  };
}

export function clientOf(url, key) {
  const call = async (method, path, body?, headers = signed(key, method, new URL(url + path).pathname)) => {
    const response = await fetch(url + path, {
      method,
      headers,
      ...(body && { body: JSON.stringify(body) }),
    });
    const text = await response.text();
    return { status: response.status, body: text ? JSON.parse(text) : undefined, headers: response.headers };
  };
  const bodyOf = async (status, pending) => {
    const reply = await pending;
    expect(reply.status, JSON.stringify(reply.body)).toBe(status);
    return reply.body;
  };
  return {
    call,
    get: (path) => bodyOf(200, call('GET', path)),
    place: (terms?) => bodyOf(201, call('POST', ORDERS, orderBody(terms))),
    /** The status and code of an order that should be refused. */
    refusal: async (terms) => verdict(await call('POST', ORDERS, orderBody(terms))),
    cancel: (id, query = `market_ticker=${SNOW}`) => call('DELETE', `${ORDERS}/${id}?${query}`),
    listen: () => listen(url, key),
  };
}

export function verdict({ status, body }) {
  return `${status} ${body?.error?.code ?? body?.code ?? ''}`.trim();
}

export function socketUrl(url) {
  return url.replace('http', 'ws').replace('/v2', '/ws/v2');
}

async function listen(url, key) {
  const socket = new WebSocket(socketUrl(url), { headers: signed(key, 'GET', '/trade-api/ws/v2') });
  const frames = [];
  socket.on('message', (data: Buffer) => {
    try {
      frames.push(JSON.parse(data.toString()));
    } catch {
      frames.push({ type: 'malformed' });
    }
  });
  await once(socket, 'open');
  let lastId = 0;
  const send = (cmd, params?) => socket.send(JSON.stringify({ id: ++lastId, cmd, params }));
  /** Everything sent so far: frames keep their order, so the answer to a command marks the end. */
  const drain = async () => {
    send('list_subscriptions');
    await vi.waitUntil(() => frames.some(({ id }) => id === lastId), { interval: 2, timeout: 10_000 });
    return frames.splice(0).filter(({ id }) => id !== lastId);
  };
  return { socket, frames, send, drain };
}

/** A frozen simulator whose SNOW and REGATTA books are 0.40 bid and 0.50 offered, 100 deep. */
export async function venue(options = {}) {
  const simulator = await startKalshiSimulator({ moving: false, ...options });
  onTestFinished(() => simulator.close());
  const { control, url } = simulator;
  const book = (ticker, bids, asks) => {
    const levels = (side) => side.map(([price, size]) => ({ price, size }));
    control.setBook(`kalshi:${ticker}`, { bids: levels(bids), asks: levels(asks) });
  };
  for (const ticker of [SNOW, REGATTA]) book(ticker, [['0.40', '100']], [['0.50', '100']]);
  control.setTier('prestige');
  return { simulator, control, url, book, ...clientOf(url, simulator) };
}
