import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startEmbeddedPostgres } from '#base/postgres/embedded.ts';
import { runVigil, startVigil } from '#testing/command.ts';
import { expectSoundRecords, order, steady, writeQuotes } from '#testing/desk.ts';
import { queryOnce } from '#testing/postgres.ts';
import { isRunning, temporaryFolder } from '#testing/processes.ts';

const slow = { timeout: 120_000 };
const postgresPidIn = (dataDir: string) =>
  parseInt(readFileSync(path.join(dataDir, 'postgres/postmaster.pid'), 'utf8'));

function expectOneClearError({ code, stdout, stderr }, message: string | RegExp) {
  expect([code, stdout, stderr.trimEnd().split('\n').length]).toEqual([1, '', 1]);
  expect(stderr).toMatch(message);
}

test(
  'the first start imports the fund, Ctrl-C stops everything, and the next start carries on',
  slow,
  async () => {
    const dataDir = temporaryFolder();
    const first = await startVigil(['--data-dir', dataDir]);
    expect((await fetch(`${first.url}/api/health`)).status).toBe(200);
    const [{ id }] = await first.api.list('/companies');
    const agents = await first.api.inCompany(id).list('/agents');
    expect(Object.fromEntries(agents.map(({ name, monthlyBudget }) => [name, monthlyBudget]))).toEqual({
      CEO: '25.00',
      Research: '30.00',
      Quant: '50.00',
      Trader: '20.00',
      Risk: '15.00',
    });
    const fill = await first.api.inCompany(id).find('/fills');
    expectOneClearError(
      await runVigil(['start', '--data-dir', dataDir, '--port', '0']),
      /data directory .* in use/,
    );

    const postgres = postgresPidIn(dataDir);
    first.child.kill('SIGINT');
    expect(await first.stop()).toEqual({ code: 0, signal: null });
    expect(await first.allStderr()).toBe('Stopping.\n');
    expect(isRunning(postgres)).toBe(false);

    const second = await startVigil(['--data-dir', dataDir]);
    expect(second.printed).toContain('carries on from where it stopped');
    expect(await second.api.list('/companies')).toMatchObject([{ id }]);
    expect(await second.api.inCompany(id).list('/fills')).toContainEqual(fill);
    await second.api.inCompany(id).find('/approvals');
    await expectSoundRecords(second.api.inCompany(id));
  },
);

test(
  'after kill -9 amid orders, the ledger balances, no order is doubled and only an edit fails the audit',
  slow,
  async () => {
    const [dataDir, tapes] = [temporaryFolder(), temporaryFolder()];
    const markets = ['kalshi:A', 'polymarket:B'];
    const args = [
      '--data-dir',
      dataDir,
      '--replay',
      writeQuotes(tapes, steady(...markets), 3_000),
      '--speed',
      '10',
    ];
    const proposals = Array.from({ length: 120 }, (_, index) => order(markets[index % 2]!, 1));
    const answered = new Map<string, string>();

    for (const killAfter of [10, 50, 90, undefined]) {
      const vigil = await startVigil(args);
      const company = vigil.api.inCompany((await vigil.api.list('/companies'))[0].id);
      await company.find('/markets', ({ bid }) => bid);
      const postgres = postgresPidIn(dataDir);

      // Each round sends everything again, as a caller who never heard back would.
      const unsent = [...proposals];
      const send = async () => {
        for (let next = unsent.shift(); next; next = unsent.shift()) {
          const { orderId } = await company.post('/proposals', next);
          expect(answered.get(next.clientId) ?? orderId).toBe(orderId);
          if (answered.set(next.clientId, orderId).size === killAfter) vigil.child.kill('SIGKILL');
        }
      };
      const senders = await Promise.allSettled(Array.from({ length: 8 }, send));
      expect(
        senders.filter((each) => each.status === 'rejected' && each.reason.name === 'AssertionError'),
      ).toEqual([]);
      if (killAfter !== undefined) {
        await expect.poll(() => isRunning(postgres)).toBe(false);
        continue;
      }

      await expect.poll(async () => (await company.list('/orders?status=filled')).length).toBe(120);
      const filledIds: string[] = (await company.list('/fills')).map(({ orderId }) => orderId);
      expect(filledIds.toSorted()).toEqual([...answered.values()].toSorted());
      expect(await company.get('/portfolio')).toMatchObject({
        cash: '9938.20',
        positions: [{ size: '60' }, { size: '60' }],
      });
      await expectSoundRecords(company);
      expect(await runVigil(['audit', 'verify', '--data-dir', dataDir])).toMatchObject({
        code: 0,
        stderr: '',
      });
      await vigil.stop();
    }

    const database = await startEmbeddedPostgres(dataDir);
    await queryOnce(
      database.url,
      `alter table audit_entries disable trigger append_only;
     update audit_entries set data = replace(data, '"0.50"', '"0.05"') where action = 'fills.book'`,
    );
    await database.stop();
    const tampered = await runVigil(['audit', 'verify', '--data-dir', dataDir, '--json']);
    expect(tampered).toMatchObject({ code: 1, stderr: expect.stringMatching(/Entry \d+ has been changed/) });
    expect(JSON.parse(tampered.stdout).whole).toBe(false);
  },
);

test('a start that cannot work says why in one line', slow, async () => {
  const dataDir = temporaryFolder();
  const taken = createServer().listen(0, '127.0.0.1');
  await once(taken, 'listening');
  onTestFinished(() => void taken.close());
  const { port } = taken.address() as { port: number };
  const start = (args: string[], env = {}) => runVigil(['start', '--data-dir', dataDir, ...args], env);

  expectOneClearError(await start(['--port', String(port)]), `Port ${port} is already in use`);
  expectOneClearError(await start(['--port', 'eighty']), 'from 0 to 65535');
  expectOneClearError(await start(['--speed', '0']), 'above 0');
  expectOneClearError(await start(['--replay', path.join(dataDir, 'missing.csv')]), 'missing.csv');
  expectOneClearError(await start([], { DATABASE_URL: 'localhost' }), 'DATABASE_URL must be a URL');
  await new Promise((resolve) => taken.close(resolve));
  expectOneClearError(
    await start([], { DATABASE_URL: `postgres://nobody@127.0.0.1:${port}/none` }),
    'Cannot connect to Postgres',
  );
  expectOneClearError(
    await runVigil(['audit', 'verify', '--data-dir', temporaryFolder()]),
    'There is no database',
  );
});
