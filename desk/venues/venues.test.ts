import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { deriveKeys } from '#base/crypto/keys.ts';
import { openDatabase } from '#base/database/database.ts';
import { newId } from '#base/ids.ts';
import { createLog } from '#base/log.ts';
import { newPerson } from '#core/company.fixtures.ts';
import { readSecret } from '#core/secrets/secrets.ts';
import { runVigil } from '#testing/command.ts';
import { codesOf, expectStatus, order, trade } from '#testing/desk.ts';
import { ADMIN_TOKEN, useInstance } from '#testing/instance.ts';
import { queryOnce } from '#testing/postgres.ts';
import {
  bookOf,
  expectAgreement,
  goLive,
  openLiveDesk,
  openPaperDesk,
  quoted,
  setKey,
} from '#testing/venues.ts';
import { readyToTrade, startVenue, venueOn } from '#testing/venues.ts';
import { claimFreeDesks, releaseLeasesOf } from '../engine/lease.ts';
import { readVenues } from './venue.ts';

const vigil = useInstance(() => ({ VIGIL_LOG_LEVEL: 'error' }));
const liveRequest = { confirm: 'go live', existingPositions: 'adopt' };

async function everythingStored(): Promise<string> {
  const tables = await queryOnce(
    vigil.databaseUrl,
    "select tablename from pg_tables where schemaname = 'public'",
  );
  const dump = tables
    .map(({ tablename }) => `select each::text as row from ${String(tablename)} as each`)
    .join(' union all ');
  return (await queryOnce(vigil.databaseUrl, dump)).map(({ row }) => row).join('\n');
}

describe.each([
  ['kalshi', 'polling'],
  ['polymarket', 'streaming'],
] as const)('at %s', (venue, keylessFeed) => {
  test('a paper desk follows live prices with no key, and even with one sends nothing', async () => {
    const at = await startVenue(venue);
    const company = await openPaperDesk(vigil, at);
    expect(await quoted(company, at.market)).toMatchObject({ bid: '0.48', ask: '0.50' });
    expect(await venueOn(company, venue)).toMatchObject({
      key: null,
      account: null,
      status: { feed: keylessFeed, markets: 1 },
    });
    expect(await company.get('/desk')).toMatchObject({ mode: 'paper', money: 'paper' });
    await expect
      .poll(async () => (await company.list(`/markets/${at.market}/candles`)).length)
      .toBeGreaterThan(60);
    await trade(company, order(at.market, 10));

    await setKey(company, at);
    await readyToTrade(company, at);
    at.control.setBook(at.market, bookOf('0.58', '0.60'));
    await company.find('/markets', ({ ask }) => ask === '0.60');
    await trade(company, order(at.market, 10, { price: '0.60' }));
    expect((await company.get('/doctor')).items.filter(({ status }) => status === 'failed')).toEqual([]);
    expect(at.control.records().orders).toEqual([]);

    await company.patch(`/venues/${venue}`, { use: 'prices' });
    await quoted(company, at.market);
    expect(codesOf(await company.post('/proposals', order(at.market, 10)))).toContain('VENUE_UNAVAILABLE');
    expect((await company.send('PATCH', `/venues/${venue}`, { use: 'off' })).status).toBe(409);
  });

  test('going live adopts what the account holds, asks about every order, and stores no key in the clear', async () => {
    const at = await startVenue(venue);
    const paper = await openPaperDesk(vigil, at);
    await setKey(paper, at);
    await paper.get('/doctor');
    at.control.tradeByHand({ marketId: at.market, outcome: 'yes', side: 'buy', size: '50' });
    await expect.poll(() => at.control.records().positions).toHaveLength(1);
    const company = await goLive(vigil, paper, at);

    expect(await company.get('/desk')).toMatchObject({
      mode: 'live',
      money: 'simulated',
      limits: { approvalPerEvent: '0' },
    });
    await expectAgreement(company, at);
    const sale = await company.post('/proposals', order(at.market, 50, { side: 'sell', price: '0.48' }));
    expect(sale.status).toBe('awaiting_approval');
    await company.post(`/approvals/${sale.approvalId}/approve`);
    await expectStatus(
      company,
      `/orders/${(await expectStatus(company, `/proposals/${sale.id}`, 'accepted')).orderId}`,
      'filled',
    );
    await expectAgreement(company, at);
    expect(await paper.list('/fills')).toEqual([]);

    const secret = at.key.privateKey.replace(/^0x|-----.*?-----\n/g, '').slice(0, 60);
    const stored = await everythingStored();
    expect(stored).toContain('venues.setKey');
    expect([stored.includes(secret), stored.includes(Buffer.from(secret).toString('hex'))]).toEqual([
      false,
      false,
    ]);
    expect(JSON.stringify(await company.get('/venues'))).not.toContain(secret);

    await paper.patch(`/venues/${venue}`, { use: 'trade' });
    expect((await paper.send('POST', '/desk/go-live', liveRequest)).body.error.message).toContain(
      'has just traded',
    );
  });

  test('vigil doctor places and cancels one order through the gate', async () => {
    const at = await startVenue(venue);
    const company = await openLiveDesk(vigil, at);
    await company.patch('/desk/limits', { approvalPerEvent: '0' });
    const args = ['doctor', '--company', company.companyId, '--trial-order', at.market, '--json'];
    const { code, stdout } = await runVigil(args, {
      VIGIL_URL: vigil.instance.url,
      VIGIL_TOKEN: ADMIN_TOKEN,
    });
    expect([code, JSON.parse(stdout).findings.at(-1)]).toMatchObject([
      0,
      { check: 'Trial order', status: 'ok' },
    ]);
    expect(at.control.records().orders).toMatchObject([{ status: 'cancelled' }]);
  });
});

test('going live takes the model providers along, so an agent on a model carries on', async () => {
  const at = await startVenue('kalshi');
  const paper = await openPaperDesk(vigil, at);
  await setKey(paper, at);
  await paper.put('/providers/anthropic', { kind: 'anthropic', key: 'a-made-up-key' });
  const runtime = { kind: 'model', provider: 'anthropic', model: 'claude-sonnet-4-5' };
  await paper.post('/agents', { name: 'Clerk', role: 'clerk', runtime });
  const company = await goLive(vigil, paper, at);

  expect(await company.list('/providers')).toMatchObject([{ name: 'anthropic', hasKey: true }]);
  expect(await company.list('/agents')).toMatchObject([{ status: 'active', runtime }]);
});

test('going live keeps paused the agents, strategies and markets that a person paused', async () => {
  const at = await startVenue('kalshi');
  const paper = await openPaperDesk(vigil, at);
  await setKey(paper, at);
  await quoted(paper, at.market);
  await paper.post('/agents', { name: 'Risk', role: 'risk', runtime: { kind: 'builtin' } });
  const trader = await paper.post('/agents', {
    name: 'Trader',
    role: 'trader',
    runtime: { kind: 'builtin' },
  });
  await paper.post(`/agents/${trader.id}/pause`);
  await paper.post('/desk/pauses', { strategy: 'trend', paused: true });
  await paper.post('/desk/pauses', { market: at.market, paused: true });
  const company = await goLive(vigil, paper, at);

  const statuses = (await company.list('/agents')).map(({ name, status }) => `${name} ${status}`);
  expect(statuses.toSorted()).toEqual(['Risk active', 'Trader paused']);
  expect((await company.get('/desk')).paused).toEqual({ markets: [at.market], strategies: ['trend'] });
  expect(codesOf(await company.post('/proposals', order(at.market, 10)))).toEqual(['MARKET_PAUSED']);
});

test("a desk's next engine does not inherit a dead one's word on its venues", async () => {
  const at = await startVenue('kalshi');
  const paper = await openPaperDesk(vigil, at);
  await quoted(paper, at.market);
  const { companyId } = paper;
  await vigil.restart(async () => {
    await using db = openDatabase(vigil.databaseUrl, createLog('silent'));
    const status = JSON.stringify({ feed: 'streaming', markets: 1, warnings: [] });
    await db.updateTable('deskVenues').set({ status }).where('companyId', '=', companyId).execute();
    const workerId = newId();
    expect(await claimFreeDesks(db, workerId, [])).toContainEqual({ companyId, epoch: expect.any(Number) });
    expect(await readVenues({ db, companyId })).toMatchObject([{ status: null }, { status: null }]);
    await releaseLeasesOf(db, workerId);
  });
});

test('an ignored position stays out of the ledger, and its market is not traded', async () => {
  const at = await startVenue('kalshi');
  at.control.tradeByHand({ marketId: at.market, outcome: 'yes', side: 'buy', size: '50' });
  const paper = await openPaperDesk(vigil, at);
  await setKey(paper, at);
  const company = await goLive(vigil, paper, at, 'ignore');
  expect(await company.get('/portfolio')).toMatchObject({ positions: [], profit: '0.00' });
  expect(codesOf(await company.post('/proposals', order(at.market, 10)))).toEqual(['VENUE_UNAVAILABLE']);
});

test('going live is refused without the words, a working key or an owner, and leaves no company', async () => {
  const at = await startVenue('kalshi');
  const paper = await openPaperDesk(vigil, at);
  const companies = (await vigil.api.list('/companies')).length;
  const refusal = async (api, body = liveRequest) =>
    (await api.send('POST', '/desk/go-live', body)).body.error.message;

  expect(await refusal(paper, { ...liveRequest, confirm: 'yes' })).toContain('confirm:');
  expect(await refusal(paper)).toContain('There is no key for kalshi');
  const privateKey = generateKeyPairSync('ed25519').privateKey.export({
    type: 'pkcs8',
    format: 'pem',
  }) as string;
  await setKey(paper, { venue: 'kalshi', key: { ...at.key, privateKey } });
  expect(await refusal(paper)).toContain('kalshi is not ready');
  expect(await refusal((await newPerson(vigil, paper, 'trader')).api)).toContain('needs owner access');
  expect(await vigil.api.list('/companies')).toHaveLength(companies);
});

test('a key is refused by field without being quoted, opens only under its own secret key, and stays with its address', async () => {
  const at = await startVenue('polymarket');
  const paper = await openPaperDesk(vigil, at);
  const almost = randomBytes(31).toString('hex');
  const { status, body } = await paper.send('PUT', '/venues/polymarket/key', { privateKey: almost });
  expect([status, body.error.message.startsWith('privateKey:'), body.error.message.includes(almost)]).toEqual(
    [400, true, false],
  );

  await setKey(paper, at);
  const { core } = vigil.instance;
  const elsewhere = {
    core: { ...core, keys: deriveKeys('another') },
    db: core.db,
    companyId: paper.companyId,
  };
  await expect(readSecret(elsewhere, 'polymarket key')).rejects.toThrow('another VIGIL_SECRET_KEY');

  const owner = (await newPerson(vigil, paper, 'owner')).api;
  expect((await owner.send('PATCH', '/venues/polymarket', { endpoint: `${at.url}/other` })).status).toBe(403);
  expect((await paper.send('PATCH', '/venues/polymarket', { endpoint: 'ftp://127.0.0.1/' })).status).toBe(
    400,
  );
  expect(
    (await paper.send('PATCH', '/venues/polymarket', { endpoint: 'https://clob.polymarket.com', use: 'off' }))
      .status,
  ).toBe(400);
  expect(await paper.patch('/venues/polymarket', { endpoint: `${at.url}/other`, use: 'off' })).toMatchObject({
    key: null,
    simulated: false,
  });
});

test('an account serves one live desk, which takes no key of another account', async () => {
  const at = await startVenue('polymarket');
  const company = await openLiveDesk(vigil, at);
  const second = await openPaperDesk(vigil, at);
  await setKey(second, at);
  expect((await second.send('POST', '/desk/go-live', liveRequest)).body.error.message).toContain(
    'already serves a live desk',
  );

  const { status, body } = await company.send('PUT', '/venues/polymarket/key', {
    privateKey: randomBytes(32).toString('hex'),
  });
  expect([status, body.error.message]).toEqual([409, expect.stringContaining("another account's")]);
});

test('a trader can tighten a limit but not loosen one, and each verdict names the version that it used', async () => {
  const at = await startVenue('polymarket');
  const company = await openPaperDesk(vigil, at);
  await quoted(company, at.market);
  const trader = (await newPerson(vigil, company, 'trader')).api;
  await trader.patch('/desk/limits', { orderLoss: '0.001' });
  expect((await trader.send('PATCH', '/desk/limits', { orderLoss: '0.002' })).status).toBe(403);
  expect(await company.post('/proposals', order(at.market, 30))).toMatchObject({
    denials: [{ code: 'ORDER_LOSS' }],
    verdicts: [{ limitsVersion: 2 }],
  });
});
