import { existsSync, globSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { systemActor } from '#core/actions/actor.ts';
import { makeChange } from '#core/actions/change.ts';
import { hire, query, refusal, runningAgent, shell, times } from '#core/company.fixtures.ts';
import { settleDesk } from '#desk/upkeep/restore.ts';
import type { Api } from '#testing/api.ts';
import { runVigil, startVigil } from '#testing/command.ts';
import { expectSoundRecords, expectStatus, openFund, order, trade } from '#testing/desk.ts';
import { ADMIN_TOKEN, useInstance } from '#testing/instance.ts';
import { createTestDatabase, queryOnce } from '#testing/postgres.ts';
import { temporaryFolder } from '#testing/processes.ts';
import { expectAgreement, openLiveDesk, readyToTrade, restingLive, startVenue } from '#testing/venues.ts';

vi.setConfig({ testTimeout: 120_000 });
const VIGIL_SECRET_KEY = 'a-made-up-secret-key';
const vigil = useInstance(() => ({ VIGIL_SECRET_KEY }));
const remote = () => ({ VIGIL_URL: vigil.instance.url, VIGIL_TOKEN: ADMIN_TOKEN });

async function succeed(args: string[], env: NodeJS.ProcessEnv = {}) {
  const { code, stdout, stderr } = await runVigil(args, env);
  expect(code, stderr).toBe(0);
  return stdout;
}

async function backUp(args: string[] = [], env: NodeJS.ProcessEnv = remote()) {
  const file = path.join(temporaryFolder(), 'vigil.backup');
  expect(await succeed(['backup', file, ...args], env)).toMatch(
    /does not hold the secret key.*password manager/,
  );
  return file;
}

async function emptyDatabase() {
  const { url, drop } = await createTestDatabase();
  onTestFinished(drop);
  return url;
}

function rowsIn(file: string): Record<string, string[]> {
  const tables = gunzipSync(readFileSync(file))
    .toString()
    .matchAll(/^\{"table":"(\w+)".*\n([^]*?)^\\\.$/gm);
  return Object.fromEntries(
    [...tables].map(([, name, rows]) => [name, rows!.split('\n').filter(Boolean).sort()]),
  );
}

test('a live desk comes back whole on another machine, and does nothing that it may already have done', async () => {
  const at = await startVenue('kalshi');
  const old = await openLiveDesk(vigil, at);
  await trade(old, order(at.market, 10, { price: '0.52' }));
  const { orderId } = await old.post('/proposals', order(at.market, 5, restingLive()));
  await expectStatus(old, `/orders/${orderId}`, 'open');
  await old.patch('/desk/limits', { approvalPerEvent: '0.0001' });
  const waiting = await old.post('/proposals', order(at.market, 20, { price: '0.52' }));
  await old.put('/providers/local', {
    kind: 'openai',
    key: 'a-made-up-key',
    url: 'http://127.0.0.1:9/v1',
    ownNetwork: true,
  });
  const paid = await hire(old, { runtime: { ...shell('true'), provider: 'local', model: 'gpt-5' } });
  const run = await runningAgent(vigil, old);
  const { token, id: tokenId } = await vigil.api.post('/tokens', { name: 'A script' });
  const [journal, fills] = [await old.list('/ledger'), await old.list('/fills')];

  const file = await backUp();
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(gunzipSync(readFileSync(file)).toString()).not.toMatch(
    new RegExp(`${VIGIL_SECRET_KEY}|PRIVATE KEY|${token}`),
  );
  await old.post('/tickets', { title: 'Lost in the gap' });
  await query(
    vigil,
    `update desk_venues set use = 'off'; update desks set venues_version = venues_version + 1`,
  );

  const dataDir = temporaryFolder();
  await succeed(['restore', file, '--data-dir', dataDir], { VIGIL_SECRET_KEY });
  expect(await succeed(['audit', 'verify', '--data-dir', dataDir], { VIGIL_SECRET_KEY })).toMatch(
    /is a restore: what was recorded from \S+ to \S+ is lost\.\n/,
  );
  expect((await runVigil(['start', '--data-dir', dataDir])).stderr).toContain('another secret key');
  const { api } = await startVigil(['--data-dir', dataDir, '--empty'], { VIGIL_SECRET_KEY });
  const company = api.inCompany(old.companyId);

  expect([
    await company.list('/ledger'),
    await company.list('/fills'),
    await company.list('/tickets'),
  ]).toEqual([journal, fills, []]);
  expect((await company.get('/audit/verification')).gaps).toMatchObject([{ signed: true, keyLost: false }]);
  expect(await company.get(`/approvals/${waiting.approvalId}`)).toMatchObject({ status: 'voided' });
  await expectStatus(company, `/proposals/${waiting.id}`, 'denied');
  expect((await company.list(`/audit?subject=order:${orderId}`)).map(({ data }) => data.to)).toContain(
    'unknown',
  );
  await expectStatus(company, `/orders/${orderId}`, 'cancelled');
  expect(await company.get(`/agents/${paid.id}`)).toMatchObject({ status: 'paused', pausedFor: 'restore' });
  expect((await company.withToken(run.api.token).send('GET', '/tickets')).status).toBe(401);

  expect(await api.withToken(token).send('GET', '/me')).toMatchObject(refusal(401, 'restore'));
  expect(await api.list('/restored-tokens')).toContainEqual(
    expect.objectContaining({ id: tokenId, holder: 'Owner' }),
  );
  await api.post(`/restored-tokens/${tokenId}/confirm`);
  await api.withToken(token).get('/me');

  expect(await company.send('POST', '/desk/state', { state: 'active' })).toMatchObject(
    refusal(409, 'old instance'),
  );
  const request = () => company.find('/approvals?status=pending', ({ kind }) => kind === 'restore');
  await company.post(`/approvals/${(await request()).id}/reject`, { reason: 'Not yet.' });
  expect(await company.get('/desk')).toMatchObject({ state: 'halted' });
  await company.post(`/approvals/${(await request()).id}/approve`);
  await company.patch('/desk/limits', { approvalPerEvent: '0.1' });
  await readyToTrade(company, at);
  await trade(company, order(at.market, 7, { price: '0.52' }));
  await expectAgreement(company, at);
  await expectSoundRecords(company);
});

test('a stopped embedded instance moves to Postgres, and a data directory that saw the gap still verifies', async () => {
  const dataDir = temporaryFolder();
  const first = await startVigil(['--data-dir', dataDir, '--empty']);
  const mission = 'Tabs\t, lines\r\n\\.\n, \\N, \u2028 and 😀';
  const { id } = await first.api.post('/companies', { name: 'Odd text', mission });
  await first.stop();
  const file = await backUp(['--data-dir', dataDir], {});

  const env = { DATABASE_URL: await emptyDatabase() };
  for (const round of [1, 2]) {
    await succeed(['restore', file, '--data-dir', dataDir], env);
    const server = await startVigil(['--data-dir', dataDir, '--empty'], env);
    expect(await server.api.get(`/companies/${id}`)).toMatchObject({ mission });
    await server.api.inCompany(id).post('/tickets', { title: `Round ${round}` });
    await server.stop();
    await succeed(['audit', 'verify', '--data-dir', dataDir], env);
    await queryOnce(env.DATABASE_URL, 'drop schema public cascade; create schema public');
  }
});

test('a restore needs its key, an empty database and a sound file, and when it fails it leaves nothing', async () => {
  await vigil.api.post('/companies', { name: 'Kept' });
  const [file, dataDir, DATABASE_URL] = [await backUp(), temporaryFolder(), await emptyDatabase()];
  const failure = async (from: string, env: NodeJS.ProcessEnv = { VIGIL_SECRET_KEY }) => {
    const { code, stderr } = await runVigil(['restore', from, '--data-dir', dataDir], {
      DATABASE_URL,
      ...env,
    });
    expect([
      code,
      await queryOnce(DATABASE_URL, "select from pg_tables where schemaname = 'public'"),
    ]).toEqual([1, []]);
    return stderr;
  };
  const edited = (from: string | RegExp, to: string) => {
    const copy = path.join(temporaryFolder(), 'edited');
    writeFileSync(copy, gzipSync(gunzipSync(readFileSync(file)).toString().replace(from, to)));
    return copy;
  };
  expect(await failure(file, {})).toContain('needs its secret key');
  expect(await failure(file, { VIGIL_SECRET_KEY: 'another' })).toContain('another secret key');
  expect(readdirSync(dataDir)).toEqual([]);
  expect(await failure(edited('"0001-company"', '"0001-company","9999-future"'))).toContain(
    'newer version of Vigil',
  );
  expect(await failure(edited(/(\{"table":"people".*\n).*\n/, '$1'))).toMatch(/damaged.*foreign key/);
  expect(await failure(file, { VIGIL_SECRET_KEY, DATABASE_URL: vigil.databaseUrl })).toContain(
    'already holds a Vigil',
  );

  const restored = JSON.parse(
    await succeed(['restore', file, '--new-key', '--json', '--data-dir', dataDir], { DATABASE_URL }),
  );
  expect(restored).toMatchObject({ keyLost: true, whole: true });
});

test("a second restore keeps a person's halt, and one that finds a difference only reduces", async () => {
  const companies = await times(2, () => openFund(vigil.api, { speed: 0.001 }));
  const [halted, differing] = companies as [Api, Api];
  const { core } = vigil.instance;
  const gap = { id: crypto.randomUUID(), from: 'then', to: 'now' } as any;
  const restore = ({ companyId }: Api) =>
    makeChange(core, companyId, systemActor('Restore'), (change) => settleDesk.settle(change, gap));
  for (const company of companies) await restore(company);
  await halted.post('/desk/state', { state: 'halted', reason: 'By hand.' });
  for (const company of companies) await restore(company);
  await query(
    vigil,
    `insert into desk_venues (company_id, venue, use, endpoint, simulated, selection, ignored, progress)
    values ('${differing.companyId}', 'kalshi', 'off', 'production', false, '{}', '{}', '{"unexplained": [{}]}')`,
  );
  for (const company of companies)
    await company.post(`/approvals/${(await company.find('/approvals?status=pending')).id}/approve`);
  expect(await halted.get('/desk')).toMatchObject({ state: 'halted', stateReason: 'Owner: By hand.' });
  expect(await differing.get('/desk')).toMatchObject({ state: 'reduce-only' });
});

test('only the operator backs up, never over a file, and a failure leaves no file', async () => {
  const file = await backUp();
  expect((await runVigil(['backup', file], remote())).stderr).toContain('exists already');
  const { id } = await vigil.api.post('/people', { name: 'Other', email: 'other@example.invalid' });
  const link = await fetch(vigil.instance.url + (await vigil.api.post(`/people/${id}/sign-in-links`)).path, {
    redirect: 'manual',
  });
  const cookie = link.headers.getSetCookie()[0]!.split(';')[0]!;
  expect(
    (await fetch(`${vigil.instance.url}/api/v1/backup`, { method: 'POST', headers: { cookie } })).status,
  ).toBe(403);
  const missing = path.join(temporaryFolder(), 'missing/vigil.backup');
  expect((await runVigil(['backup', missing], remote())).stderr).toContain('No backup was written');
  expect(existsSync(missing)).toBe(false);
});

// One for each release. They are never made again.
const kept = globSync(path.join(import.meta.dirname, '../../../testing/backups/*.backup'));

test('each kept backup opens with every record, and its fund trades on', async () => {
  expect(kept).not.toEqual([]);
  for (const file of kept) {
    const env = { VIGIL_SECRET_KEY, DATABASE_URL: await emptyDatabase() };
    const flags = ['--data-dir', temporaryFolder()];
    await succeed(['restore', file, ...flags], env);
    const [before, after] = [rowsIn(file), rowsIn(await backUp(flags, env))];
    expect(
      Object.keys(before).filter(
        (table) => (after[table]?.length ?? 0) < before[table]!.length && table !== 'wakes',
      ),
    ).toEqual([]);

    const { api, stop } = await startVigil(flags, env);
    const fund = api.inCompany(
      (await api.find('/companies', ({ name }) => name === 'Prediction Market Fund')).id,
    );
    const fills = await fund.list('/fills');
    expect(fills).toHaveLength(before.fills!.length);
    expect(await fund.get(`/fills/${fills[0].id}/replay`)).toMatchObject({
      proposal: { status: 'accepted' },
    });
    await fund.post(
      `/approvals/${(await fund.find('/approvals', ({ kind }) => kind === 'restore')).id}/approve`,
    );
    const { clock } = await fund.get('/desk');
    await expect
      .poll(() => fund.get('/desk'))
      .toMatchObject({ state: 'active', running: true, clock: expect.not.stringMatching(clock) });
    await expectSoundRecords(fund);
    await stop();
  }
});
