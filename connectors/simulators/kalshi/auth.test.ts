import { once } from 'node:events';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { clientOf, orderBody, ORDERS, signed, socketUrl, venue, verdict } from './client.fixtures.ts';

const path = '/trade-api/v2/portfolio/orders';

test('each way to sign wrongly gets its own 401', async () => {
  const { simulator: key, control, call } = await venue();
  const edwards = control.addKey();
  const good = signed(key, 'GET', path);
  const wrong = 'authentication_error INCORRECT_API_KEY_SIGNATURE';
  for (const [headers, expected] of [
    [good, '200'],
    [signed(edwards, 'GET', path), '200'],
    [signed(key, 'GET', path, { atMs: Date.now() + 25_000 }), '200'],
    [signed(key, 'GET', path, { atMs: Date.now() - 31_000 }), '401 header_timestamp_expired'],
    [signed(key, 'GET', path, { atMs: Date.now() + 60_000 }), '401 header_timestamp_expired'],
    [signed(key, 'GET', path, { saltLength: 222 }), `401 ${wrong}`],
    [signed(key, 'GET', `${path}?limit=1`), `401 ${wrong}`],
    [signed(edwards, 'POST', path), `401 ${wrong}`],
    [{ ...good, 'KALSHI-ACCESS-KEY': edwards.keyId }, `401 ${wrong}`],
    [{ ...good, 'KALSHI-ACCESS-KEY': 'nobody' }, '401 authentication_error NOT_FOUND'],
    [{ ...good, 'KALSHI-ACCESS-SIGNATURE': '' }, '401 signature_is_missing_from_headers'],
    [{ ...good, 'KALSHI-ACCESS-TIMESTAMP': '' }, '401 timestamp_is_missing_from_headers'],
    [{ ...good, 'KALSHI-ACCESS-TIMESTAMP': 'noon' }, '401 header_timestamp_is_invalid'],
  ]) {
    const reply = await call('GET', '/portfolio/orders?limit=1', undefined, headers);
    expect(`${verdict(reply)} ${reply.body.error?.details ?? ''}`.trim()).toBe(expected);
  }

  control.setClockSkew(3_600_000);
  const skewed = await call('GET', '/portfolio/orders');
  expect(verdict(skewed)).toBe('401 header_timestamp_expired');
  expect(Date.parse(skewed.headers.get('date'))).toBeGreaterThan(Date.now() + 3_000_000);
});

test('scopes, locked keys and an expired location limit what a key can do', async () => {
  const { url, control, get, refusal } = await venue();
  const reader = clientOf(url, control.addKey({ scopes: ['read'] }));
  const trader = clientOf(url, control.addKey({ scopes: ['write::trade'] }));
  const locked = clientOf(url, control.addKey({ subaccount: 2 }));
  expect(await reader.refusal({})).toBe('403 insufficient_scope:_write::trade_required');
  expect(await trader.refusal({})).toBe('201');
  expect(verdict(await trader.call('GET', '/portfolio/fills'))).toBe('403 insufficient_scope:_read_required');
  expect(await locked.refusal({ subaccount: 0 })).toBe('403 subaccount_is_restricted_by_API_key');
  expect(await locked.get('/portfolio/balance')).not.toHaveProperty('balance_breakdown');

  control.setRegionExpiry(1_000);
  expect((await get('/api_keys')).api_key_region_expiration_ts).toBe(1);
  expect(await refusal({ ticker: 'SIMREGATTA-S1-Y' })).toMatch(/^403 /);
  expect(await refusal({})).toBe('201');
});

test('prices need no key over REST, but every socket does', async () => {
  const { url } = await venue();
  expect((await fetch(`${url}/markets`)).status).toBe(200);
  const [error] = await once(new WebSocket(socketUrl(url)), 'error');
  expect(error.message).toContain('401');
});

test('the Basic tier runs out of tokens, and balance has a limit of its own', async () => {
  const { control, call, get } = await venue();
  control.setTier('basic');
  expect(await get('/account/limits')).toMatchObject({ write: { refill_rate: 100, bucket_capacity: 100 } });
  const batch = (length) =>
    call('POST', `${ORDERS}/batched`, { orders: Array.from({ length }, () => orderBody()) });
  expect(verdict(await batch(21))).toBe('400 too_many_orders_in_batch');
  const tooBig = await batch(11);
  expect([verdict(tooBig), tooBig.headers.has('retry-after')]).toEqual(['429 too_many_requests', false]);

  const twice = async (send) =>
    (await Promise.all([send(), send()])).map(({ status }) => status).toSorted((a, b) => a - b);
  expect(await twice(() => batch(10))).toEqual([201, 429]);
  expect(await twice(() => call('GET', '/portfolio/balance'))).toEqual([200, 429]);
});
