import { expect, test } from 'vitest';
import { DAY_MS, error, key, scripted } from '../venue.fixtures.ts';
import { hostsOf, isProduction } from '../api/hosts.ts';

const keyList = (scopes, daysLeft = 30) => ({
  api_keys: [{ api_key_id: key.keyId, scopes }],
  api_key_region_expiration_ts: Math.floor((Date.now() + daysLeft * DAY_MS) / 1_000),
});
const trading = { exchange_active: true, trading_active: true };
const skewed = (_, response) => {
  response.setHeader('date', new Date(Date.now() + 90_000).toUTCString());
  return trading;
};

test.each([
  ['/exchange/status', trading, []],
  ['/exchange/status', skewed, ['clock failed']],
  ['/exchange/status', { ...trading, trading_active: false }, ['exchange warning']],
  ['/exchange/status', [403, '<html>'], ['region failed']],
  [
    '/exchange/status',
    { ...trading, exchange_index_statuses: [{ ...trading, exchange_index: 3 }] },
    ['shards warning'],
  ],
  ['/portfolio/balance', error(401, 'authentication_error', 'NOT_FOUND'), ['key failed']],
  ['/portfolio/balance', { balance_dollars: '0.00' }, ['balance failed', 'shards warning']],
  ['/api_keys', keyList(['read']), ['scope failed']],
  ['/api_keys', keyList(['read', 'write'], 1), ['location warning']],
  ['/api_keys', error(403, 'permission_denied'), ['scope warning', 'location warning']],
  [
    '/portfolio/subaccounts/netting',
    { netting_configs: [{ subaccount_number: 0, enabled: true }] },
    ['netting failed'],
  ],
])('%s answering %j', async (path, answer, expected) => {
  const { routes, connection, requests } = await scripted();
  routes['GET /api_keys'] = keyList(['read', 'write::trade']);
  routes['GET /portfolio/subaccounts/netting'] = { netting_configs: [] };
  routes[`GET ${path}`] = answer;
  const problems = (await connection.diagnose()).filter(({ status }) => status !== 'ok');
  expect(problems.map(({ check, status }) => `${check} ${status}`)).toEqual(expected);
  expect(problems.every(({ remedy }) => remedy) && requests.every(({ method }) => method === 'GET')).toBe(
    true,
  );
});

test('with no key it checks the public side, and warns', async () => {
  const found = await (await scripted({ keyless: true })).connection.diagnose();
  expect(found.map(({ check, status }) => `${check} ${status}`)).toEqual([
    'clock ok',
    'exchange ok',
    'key warning',
  ]);
});

test('production is known by its name and by its URLs, so that the demo checks can refuse it', () => {
  const endpoints = [
    'production',
    'https://api.elections.kalshi.com/trade-api/v2',
    'demo',
    'http://localhost/trade-api/v2',
  ];
  expect(endpoints.map((endpoint) => isProduction(hostsOf(endpoint)))).toEqual([true, true, false, false]);
});
