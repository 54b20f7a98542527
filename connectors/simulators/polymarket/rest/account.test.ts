import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startTrading } from '../simulator.fixtures.ts';

const COLLATERAL = '?asset_type=COLLATERAL&signature_type=';

test('a stale clock is unauthorized', async () => {
  const { send, read, control } = await startTrading();
  control.setConditions({ clockAheadMs: 300_000 });
  expect((await send('GET', '/data/orders')).status).toBe(401);
  expect((await send('GET', '/data/orders', undefined, await read('/time'))).status).toBe(200);
});

test('the balance is a cache, and reads 0 under the wrong signature type', async () => {
  const { send, control, key } = await startTrading();
  const balance = async (type) => (await send('GET', `/balance-allowance${COLLATERAL}${type}`)).body.balance;
  control.openWallet(key.address, 'safe', '70');
  expect(await balance(0)).toBe('0');
  control.transfer('5');
  expect(await balance(2)).toBe('70000000');
  await send('GET', `/balance-allowance/update${COLLATERAL}2`);
  expect(await balance(2)).toBe('75000000');
});

test("a neg-risk order needs the adapter's allowance too", async () => {
  const { place, control } = await startTrading();
  await place('BUY', 10, 1);
  control.withholdApprovals(['negRiskAdapter']);
  const market = control.markets().find(({ negRisk }) => negRisk);
  expect((await place('BUY', 10, 1, { market })).body.error).toMatch('spender: 0xd91E80');
  expect((await place('BUY', 10, 1)).status).toBe(200);
});

test('an order can be missing in three ways, when reads lag or once it has finished', async () => {
  const { place, send, control } = await startTrading({ faultDelayMs: 60_000 });
  const { orderID } = (await place('BUY', 10, 4)).body;
  const look = () => send('GET', `/data/order/${orderID}`);
  control.failNext('laggingRead');
  expect(await look()).toMatchObject({ status: 200, body: null });
  expect((await look()).body.status).toBe('LIVE');
  await send('DELETE', '/cancel-all');
  control.setConditions({ finishedOrders: 'missing' });
  expect([await look(), await look()]).toMatchObject([{ status: 200, body: undefined }, { status: 404 }]);
});

test('lists page by cursor', async () => {
  const { place, send, client, control, market } = await startTrading();
  control.setConditions({ pageSizeMax: 2 });
  for (const cash of [1, 2, 3]) await place('BUY', 10, cash);
  expect((await send('GET', '/data/orders')).body).toMatchObject({ count: 2, next_cursor: 'Mg==' });
  expect((await client.getOpenOrders()).map(({ price }) => price)).toEqual(['0.1', '0.2', '0.3']);
  expect((await send('GET', '/data/orders?next_cursor=LTE=')).status).toBe(400);
  expect((await send('GET', `/data/orders?asset_id=${market.tokens.yes}`)).status).toBe(400);
});

test('silence after a heartbeat cancels the orders of its key', async () => {
  const { place, send, control } = await startTrading();
  await place('BUY', 10, 4);
  const { heartbeat_id } = (await send('POST', '/v1/heartbeats', { heartbeat_id: '' })).body;
  expect(await send('POST', '/v1/heartbeats', { heartbeat_id: 'other' })).toMatchObject({
    status: 400,
    body: { error_msg: 'Invalid Heartbeat ID', heartbeat_id },
  });
  expect(control.records().orders[0].status).toBe('open');
  control.setConditions({ clockAheadMs: 10_000 });
  expect(control.records().orders[0].status).toBe('cancelled');
});

test('a restart is followed by a time of post-only orders', async () => {
  const { place, send, control } = await startTrading();
  control.restartEngine(20_000);
  expect((await place('BUY', 10, 4)).status).toBe(425);
  control.setConditions({ clockAheadMs: 20_000 });
  expect(await place('BUY', 10, 4)).toMatchObject({ status: 503, body: { code: 'post_only_mode' } });
  expect((await place('BUY', 10, 4, { postOnly: true })).status).toBe(200);
  expect((await send('DELETE', '/cancel-all')).body.canceled).toHaveLength(1);
});

test('a blocked region can read but not order', async () => {
  const { place, send, read, control } = await startTrading();
  control.setConditions({ blockedRegion: 'US' });
  expect(await read('/api/geoblock')).toMatchObject({ blocked: true, country: 'US' });
  expect((await place('BUY', 10, 4)).status).toBe(403);
  expect((await send('GET', '/data/orders')).status).toBe(200);
});

test('a cancel batch above the burst never passes', async () => {
  const { send } = await startTrading();
  const ids = Array.from({ length: 121 }, (_, index) => `0x${index}`);
  const refused = await send('DELETE', '/orders', ids);
  expect([refused.status, refused.headers.get('poly-ratelimit-remaining')]).toEqual([429, '120']);
  expect((await send('DELETE', '/orders', ids.slice(1))).status).toBe(200);
});

test('keys, orders, the book and an unsettled trade survive a restart', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'polymarket-simulator-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const stateFile = path.join(folder, 'state.json');
  const first = await startTrading({ stateFile });
  const resting = await first.sign('BUY', 10, 4);
  await first.send('POST', '/order', resting);
  await first.place('BUY', 10, 5.2);

  // The first is not closed, as after a crash: nothing may wait for a clean exit to be saved.
  const second = await startTrading({ stateFile });
  expect(second.creds).toEqual(first.creds);
  expect(second.control.records().orders).toEqual(first.control.records().orders);
  expect(second.control.markets()[0].book.bids).toContainEqual({ price: '0.4', size: '10' });
  expect((await second.send('POST', '/order', resting)).body.error).toMatch('Duplicated.');
  second.confirm();
  expect(second.control.records().cash).toBe('4994.77504');
});
