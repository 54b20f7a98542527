import { OrderBuilder } from '@polymarket/clob-client-v2';
import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { ONE, parseDecimal } from '#base/money/index.ts';
import { marketWithDefaults } from '#markets/market.ts';
import { uniformGrid } from '#markets/price-grid.ts';
import { describeNeeding } from '#testing/needs.ts';
import { shared } from './connection.fixtures.ts';
import { walletTypes } from './key.ts';
import { draftOrder } from './order-draft.ts';
import { Signer } from './signer.ts';
import { readStoredOrder } from './stored-order.ts';

afterEach(() => void vi.restoreAllMocks());

const marketOn = (tick) =>
  marketWithDefaults('polymarket:0xab', 'polymarket', { grid: uniformGrid(tick), minSize: ONE });
const draft = (
  terms,
  tick = 10_000,
  tokens: any = { yes: '1', no: '2', exchange: 'standard' },
  offsetMs = 0,
) =>
  draftOrder(
    { outcome: 'yes', side: 'buy', type: 'ioc', price: 500_000, size: 10e6, ...terms },
    marketOn(tick),
    tokens,
    offsetMs,
  );
const stored = (terms, { makerAmount, takerAmount }) => {
  const order = {
    side: terms.side.toUpperCase(),
    makerAmount: `${makerAmount}`,
    takerAmount: `${takerAmount}`,
  };
  return readStoredOrder({ venueOrderId: '0x1', terms, request: { order } });
};

test.each([
  [{ price: 505_000 }, 'a price of 0.505 on a tick of 0.01'],
  [{ price: ONE }, 'a price of 1.00'],
  [{ size: 990_000 }, '0.99 shares: the least is 1'],
  [{ price: 90_000, size: 11e6 }, 'an immediate buy of $0.99'],
  [{ type: 'rest' }, 'without an expiry'],
  [{ type: 'rest', expiresAtMs: Date.now() + 119_000 }, 'expires in less than 125 seconds'],
])('terms that the venue cannot take are refused (%#)', (terms, words) => {
  expect(() => draft(terms)).toThrow(words);
});

test.each([0, -90_000])(
  "a resting order ends by its expiry when the venue's clock is off by %d ms",
  (offsetMs) => {
    const expiresAtMs = Date.UTC(2099, 0) + 999;
    const { expiration } = draft({ type: 'rest', expiresAtMs }, undefined, undefined, offsetMs);
    expect((expiration - 60) * 1_000 - offsetMs).toBe(expiresAtMs - 999);
  },
);

test('on every tick the amounts stay within the terms, and an immediate buy reaches its limit', async () => {
  const ticks = fc.constantFrom(100_000, 10_000, 5_000, 2_500, 1_000, 100);
  const kinds = fc.record({
    side: fc.constantFrom('buy', 'sell'),
    type: fc.constantFrom('ioc', 'fok', 'rest'),
  });
  const property = fc.property(ticks, kinds, fc.nat(), fc.nat(1e10), (tick, kind, step, extra) => {
    const price = tick * (1 + (step % (ONE / tick - 1)));
    const terms = { ...kind, price, size: Math.ceil(2e12 / price) + extra, expiresAtMs: Date.UTC(2099, 0) };
    const amounts = draft(terms, tick);
    expect(stored(terms, amounts).shares).toBeLessThanOrEqual(terms.size);
    if (kind.side === 'sell' || kind.type === 'rest') return;
    expect([amounts.makerAmount % 10_000, amounts.takerAmount % 100]).toEqual([0, 0]);
    expect(BigInt(amounts.makerAmount) * 1_000_000n).toBeGreaterThanOrEqual(
      BigInt(amounts.takerAmount) * BigInt(price),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ['buy', 5_010_000, 10e6],
  ['buy', 5_500_000, 11e6],
  ['sell', 10e6, 4_990_000],
  ['sell', 11e6, 5_500_000],
])('a %s that gives %d for %d is not 10 at 0.50', (side, makerAmount, takerAmount) => {
  expect(() => stored({ side, price: 500_000, size: 10e6 }, { makerAmount, takerAmount })).toThrow(
    'exceeds its terms',
  );
});

describeNeeding(['shared'], 'signing vectors', () => {
  const vectors = shared('signing-vectors');
  const signerOf = (signatureType = 0, funder = vectors.wallets.eoa) =>
    new Signer({
      privateKey: vectors.privateKey,
      walletType: walletTypes[signatureType]!,
      funder,
      heartbeat: false,
    });

  function draftOf({ input, message }) {
    const price = parseDecimal(input.price);
    const size = input.shares
      ? parseDecimal(input.shares)
      : Math.ceil((parseDecimal(input.spendPusd) * ONE) / price);
    const type = input.postOnly ? 'post-only' : ({ FAK: 'ioc', FOK: 'fok' }[input.orderType] ?? 'rest');
    const exchange = input.marketVersion === 'v2' ? 'protocolV2' : input.negRisk ? 'negRisk' : 'standard';
    const expiresAtMs = ((input.expiration ?? 4e9) - 60) * 1_000;
    const terms = { side: input.side.toLowerCase(), price, size, type, expiresAtMs };
    return draft(terms, parseDecimal(input.tickSize), { yes: message.tokenId, exchange });
  }

  async function expectReproduced(vector) {
    const { input, message, http } = vector;
    vi.spyOn(Date, 'now').mockReturnValue(Number(message.timestamp));
    vi.spyOn(Math, 'random').mockReturnValue(message.salt / message.timestamp);
    const ours = draftOf(vector);
    // The one vector with five decimals of shares is an order that we would floor to four.
    const takerAmount = Number(message.takerAmount);
    expect(ours.takerAmount).toBe(input.spendPusd ? takerAmount - (takerAmount % 100) : takerAmount);

    const signer = signerOf(message.signatureType, message.maker);
    // The desk's resting orders always expire, and neither the expiry nor the type is signed.
    const { id, body } = await signer.signOrder({
      ...ours,
      takerAmount,
      ...(!input.expiration && { expiration: 0 }),
    });
    const orderType = input.orderType === 'GTC' ? 'GTC' : body.orderType;
    const text = JSON.stringify({ ...body, owner: vectors.apiCredentials.key, orderType });
    expect([id, body.order.signature, text]).toEqual([vector.orderHash, vector.signature, http.body]);
    const request = { method: http.method, requestPath: http.path, body: text };
    const headers = await signer.requestHeaders(vectors.apiCredentials, request, Number(http.POLY_TIMESTAMP));
    expect(headers.POLY_SIGNATURE).toBe(http.POLY_SIGNATURE);
  }

  test.each(vectors.orders as any[])('order $name', expectReproduced);

  test.each(vectors.orders as any[])('order $name, where the SDK rounds otherwise', async (vector) => {
    for (const method of ['buildOrder', 'buildMarketOrder'] as const) {
      const build: any = OrderBuilder.prototype[method];
      vi.spyOn(OrderBuilder.prototype, method).mockImplementation(async function (this: any, ...given) {
        return { ...(await build.apply(this, given)), takerAmount: '1', signature: '0x' };
      });
    }
    await expectReproduced(vector);
  });

  test.each(vectors.l1 as any[])('L1 with nonce $message.nonce', async ({ message, headers }) => {
    expect(await signerOf().keyHeaders(Number(message.timestamp), message.nonce)).toEqual(headers);
  });

  test.each(vectors.l2 as any[])('L2 for $method $path', async ({ method, path, body, headers }) => {
    const signer = signerOf(3, vectors.wallets.depositWalletBeacon);
    const request = { method, requestPath: path, body };
    expect(
      await signer.requestHeaders(vectors.apiCredentials, request, Number(headers.POLY_TIMESTAMP)),
    ).toEqual(headers);
  });
});
