import { once } from 'node:events';
import { ClobClient, createL2Headers, orderToJsonV2 } from '@polymarket/clob-client-v2';
import { id, Wallet } from 'ethers';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { exchangeOf, walletAddresses, walletTypes } from './chain/addresses.ts';
import { startPolymarketSimulator } from './index.ts';

export const levels = (...pairs: string[]) =>
  pairs.map((pair) => ({ size: pair.split('@')[0], price: pair.split('@')[1] }));

/** Frozen, with its first market at 0.50 to 0.52. A trade is confirmed only by `confirm`. */
export async function startVenue(options = {}) {
  const simulator = await startPolymarketSimulator({ moving: false, ...options });
  onTestFinished(() => simulator.close());
  const { control, url } = simulator;
  const market = control.markets()[0];
  control.setConditions({ confirmMs: Infinity });
  control.setBook(market.marketId, { bids: levels('100@0.5'), asks: levels('100@0.52', '100@0.56') });
  const confirm = () => {
    control.setConditions({ confirmMs: 0 });
    control.setConditions({ confirmMs: Infinity });
  };
  const read = async (path) => (await fetch(url + path)).json();
  return { ...simulator, market, confirm, read };
}

/** The official client, with `send` beside it for requests whose status and headers matter. */
export async function join(venue, type = 'deposit', name = 'trader') {
  const key = new Wallet(id(name));
  const signer = {
    getAddress: async () => key.address,
    _signTypedData: (...parts) => key.signTypedData(...parts),
  };
  const funder = walletAddresses(key.address, type)[0];
  const settings = { host: venue.url, chain: 137, signer, useServerTime: true };
  const creds = await new ClobClient(settings).createOrDeriveApiKey();
  const client = new ClobClient({
    ...settings,
    creds,
    signatureType: walletTypes.indexOf(type),
    funderAddress: funder,
  });

  const send = async (method, target, payload?, seconds?) => {
    const body = JSON.stringify(payload);
    const headers = await createL2Headers(
      signer,
      creds,
      { method, requestPath: target.split('?')[0], body },
      seconds,
    );
    const response = await fetch(venue.url + target, { method, headers, body });
    const text = await response.text();
    return { status: response.status, headers: response.headers, body: text ? JSON.parse(text) : undefined };
  };
  /** Signs any amounts at all, as the client's rounding would not. */
  const sign = async (side, shares, cash, more = {}) => {
    const {
      market = venue.market,
      outcome = 'yes',
      orderType = 'GTC',
      postOnly = false,
      expiration = 0,
    } = more;
    const [given, received] = (side === 'BUY' ? [cash, shares] : [shares, cash]).map((amount) =>
      String(Math.round(amount * 1e6)),
    );
    const order = await signedOrder(key, funder, type, market, {
      tokenId: market.tokens[outcome],
      makerAmount: given,
      takerAmount: received,
      side,
    });
    return orderToJsonV2({ ...order, expiration: String(expiration) }, creds.key, orderType, postOnly);
  };
  const place = async (...terms) => send('POST', '/order', await sign(...terms));
  return { key, funder, creds, client, send, sign, place };
}

let salt = 0;

async function signedOrder(key, funder, type, market, terms) {
  if (type !== 'safe') throw new Error('Only a Safe signs raw amounts here.');
  const zero = `0x${'0'.repeat(64)}`;
  const order = {
    salt: String(++salt),
    maker: funder,
    signer: key.address,
    ...terms,
    signatureType: 2,
    timestamp: String(Date.now()),
    metadata: zero,
    builder: zero,
  };
  const kinds = 'uint256 address address uint256 uint256 uint256 uint8 uint8 uint256 bytes32 bytes32'.split(
    ' ',
  );
  const types = { Order: Object.keys(order).map((name, index) => ({ name, type: kinds[index] })) };
  const domain = {
    name: 'Polymarket CTF Exchange',
    version: '2',
    chainId: 137,
    verifyingContract: exchangeOf(market),
  };
  const signature = await key.signTypedData(domain, types, { ...order, side: terms.side === 'BUY' ? 0 : 1 });
  return { ...order, signature };
}

export async function startTrading(options = {}) {
  const venue = await startVenue(options);
  return { ...venue, ...(await join(venue, 'safe')), venue };
}

export async function listen(url, path, first) {
  const socket = new WebSocket(url.replace('http', 'ws') + path);
  const frames = [];
  const texts = [];
  socket.on('message', (data: Buffer) => {
    try {
      frames.push(...[JSON.parse(data.toString())].flat());
    } catch {
      texts.push(data.toString());
    }
  });
  socket.on('error', () => {});
  await once(socket, 'open');
  const say = (message) => socket.send(typeof message === 'string' ? message : JSON.stringify(message));
  say(first);
  /** Everything sent before now has arrived once the ping is answered. */
  const drain = async () => {
    const pongs = () => texts.filter((text) => text === 'PONG').length;
    const before = pongs();
    say('PING');
    while (pongs() === before) await once(socket, 'message');
    return frames.splice(0);
  };
  return { socket, say, drain, texts };
}
