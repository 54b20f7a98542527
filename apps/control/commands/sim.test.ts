import { createPrivateKey } from 'node:crypto';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '#base/package-root.ts';
import { runVigil, startVigil } from '#testing/command.ts';
import { expectSoundRecords } from '#testing/desk.ts';
import { startProgram, temporaryFolder } from '#testing/processes.ts';

test('vigil sim prints one line with both venues and an RSA key, and stops on Ctrl-C', async () => {
  const sim = startProgram(process.execPath, [
    path.join(packageRoot, 'apps/control/main.ts'),
    'sim',
    '--json',
    '--seed',
    '7',
  ]);
  const { kalshi, polymarket } = JSON.parse(await sim.nextLine());
  expect([
    kalshi.url.endsWith('/trade-api/v2'),
    createPrivateKey(kalshi.privateKey).asymmetricKeyType,
  ]).toEqual([true, 'rsa']);
  for (const url of [`${kalshi.url}/exchange/status`, `${polymarket.url}/version`])
    expect((await fetch(url)).status).toBe(200);
  sim.child.kill('SIGINT');
  expect(await sim.exited).toEqual({ code: 0, signal: null });

  expect(await runVigil(['sim', '--faults', 'gremlins=1'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('lostReply'),
  });
});

test(
  'start --sim trades on each venue once a person approves, and agrees with both after kill -9',
  { timeout: 150_000 },
  async () => {
    const dataDir = temporaryFolder();
    const first = await startVigil(['--sim', '--data-dir', dataDir]);
    const [{ id }] = await first.api.list('/companies');
    let company = first.api.inCompany(id);
    expect(await company.get('/desk')).toMatchObject({
      mode: 'live',
      money: 'simulated',
      bankroll: '10000.00',
    });

    const venuesTraded = async () => {
      for (const approval of await company.list('/approvals?status=pending'))
        await company.send('POST', `/approvals/${approval.id}/approve`);
      return new Set(
        (await company.list('/fills'))
          .filter(({ status }) => status === 'confirmed')
          .map(({ market }) => market.split(':')[0]),
      );
    };
    await expect
      .poll(venuesTraded, { timeout: 90_000, interval: 250 })
      .toEqual(new Set(['kalshi', 'polymarket']));
    expect(
      (await company.list('/proposals')).every(
        ({ author, approvalId, status }) => author.name === 'Trader' && (approvalId || status === 'denied'),
      ),
    ).toBe(true);
    await first.stop('SIGKILL');

    const restartedAt = new Date().toISOString();
    company = (await startVigil(['--data-dir', dataDir])).api.inCompany(id);
    const agreed = async () =>
      (await company.get('/venues')).items.map(({ account }) => account.agreedAt > restartedAt);
    await expect.poll(agreed, { timeout: 30_000 }).toEqual([true, true]);
    await expectSoundRecords(company);
  },
);
