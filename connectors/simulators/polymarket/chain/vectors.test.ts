import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeNeeding, sharedPath } from '#testing/needs.ts';
import { decimal } from '../../common/decimal.ts';
import { readAmounts } from '../exchange/amounts.ts';
import { takerFee } from '../exchange/fees.ts';
import { authenticate } from '../rest/auth.ts';
import { walletAddresses } from './addresses.ts';
import { inspectOrder, isAttested } from './signatures.ts';

const read = (name) => JSON.parse(readFileSync(sharedPath('venues/polymarket', name), 'utf8'));

function orderOf({ http }) {
  const { order } = JSON.parse(http.body);
  return { ...order, makerAmount: BigInt(order.makerAmount), takerAmount: BigInt(order.takerAmount) };
}

describeNeeding(['shared'], 'recorded Polymarket vectors', () => {
  test('every order verifies under its id, and none does once altered', () => {
    const { orders, wallets } = read('signing-vectors.json');
    expect(orders).toHaveLength(15);
    for (const vector of orders) {
      const kind = { version: vector.input.marketVersion, negRisk: vector.input.negRisk };
      const key = wallets.eoa.toLowerCase();
      expect(inspectOrder(orderOf(vector), kind), vector.name).toEqual({ id: vector.orderHash, key });
      expect(inspectOrder({ ...orderOf(vector), salt: 1 }, kind).key, vector.name).not.toBe(key);
    }
  });

  test('their amounts give their prices, but five share decimals are refused', () => {
    for (const vector of read('signing-vectors.json').orders) {
      const { orderType, tickSize, price } = vector.input;
      const priceOf = () => readAmounts('0x', orderOf(vector), orderType, decimal(tickSize)).price;
      if (vector.name === 'deposit-fok-buy-0.001-negrisk') expect(priceOf).toThrow('a max of 4 decimals');
      else expect(priceOf(), vector.name).toBe(decimal(price));
    }
  });

  test('wallet addresses derive from the key', () => {
    const { wallets } = read('signing-vectors.json');
    expect(['proxy', 'safe', 'deposit'].flatMap((type) => walletAddresses(wallets.eoa, type))).toEqual(
      [wallets.proxy, wallets.safe, wallets.depositWalletBeacon, wallets.depositWalletUups].map((a) =>
        a.toLowerCase(),
      ),
    );
  });

  test('both levels of authentication verify', () => {
    const { l1, l2, apiCredentials, wallets } = read('signing-vectors.json');
    for (const { message, headers } of l1) {
      const attestation = { ...message, signature: headers.POLY_SIGNATURE };
      expect(isAttested(attestation)).toBe(true);
      expect(isAttested({ ...attestation, nonce: '99' })).toBe(false);
    }
    const key = { ...apiCredentials, signer: wallets.eoa.toLowerCase() };
    for (const { method, path, body, headers } of l2) {
      const venue = { state: { keys: { [key.key]: key } }, nowMs: () => headers.POLY_TIMESTAMP * 1_000 };
      const lowered = Object.fromEntries(
        Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]),
      );
      const request = { method, path, body: body ?? '', headers: lowered };
      expect(authenticate(venue, request)).toBe(key);
      expect(() => authenticate(venue, { ...request, body: `${request.body} ` })).toThrow('401');
    }
  });

  test('fees match those charged on chain', () => {
    const fills = read('payloads/chain/taker-fees.json');
    const feeOf = (fill) => {
      const size = BigInt(fill.side === 'BUY' ? fill.taker_amount_filled : fill.maker_amount_filled);
      return String(takerFee(decimal(fill.fee_rate), [{ price: decimal(fill.price), size }]));
    };
    expect(fills).toHaveLength(21);
    expect(fills.map(feeOf)).toEqual(fills.map(({ fee }) => fee));
  });
});
