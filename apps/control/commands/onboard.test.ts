import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runVigil, startVigil } from '#testing/command.ts';
import { createTestDatabase, queryOnce } from '#testing/postgres.ts';
import { temporaryFolder } from '#testing/processes.ts';

vi.setConfig({ testTimeout: 90_000 });

test('--yes sets up an embedded instance from flags, and a second time adds nothing', async () => {
  const flags = ['--data-dir', temporaryFolder()];
  const args = ['onboard', '--yes', '--json', '--name', 'The owner', '--input', 'bankroll=750', ...flags];
  const first = await runVigil(args, { VIGIL_MODEL_KEY: 'sk-ant-made-up-key' });
  const { companyId } = JSON.parse(first.stdout);
  expect(JSON.parse((await runVigil(args)).stdout)).toMatchObject({
    companyId,
    warnings: [expect.stringContaining('nothing was imported')],
  });

  const { api } = await startVigil(flags);
  expect(await api.list('/companies')).toMatchObject([{ id: companyId }]);
  expect(await api.get('/me')).toMatchObject({ name: 'The owner' });
  expect(await api.inCompany(companyId).get('/desk')).toMatchObject({ bankroll: '750.00' });
  expect(await api.inCompany(companyId).list('/providers')).toMatchObject([
    { name: 'anthropic', hasKey: true },
  ]);
});

test('its questions take a Postgres that later commands remember, and no secret is shown', async () => {
  const { url, drop } = await createTestDatabase();
  onTestFinished(drop);
  const dataDir = temporaryFolder();
  const answers = [
    url,
    'The owner',
    'owner@example.invalid',
    'back-office',
    'A firm',
    'openai',
    '',
    'openai',
    'a-made-up-key',
  ];
  const { code, stdout, stderr } = await runVigil(
    ['onboard', '--data-dir', dataDir],
    {},
    `${answers.join('\r\n')}\r\n`,
  );
  expect(code, stderr).toBe(0);
  expect(stdout + stderr).not.toMatch(/made-up|postgres:\/\//);
  expect(await queryOnce(url, 'select mission from companies')).toEqual([
    { mission: expect.stringContaining('A firm') },
  ]);
  const saved = path.join(dataDir, 'settings.env');
  expect([statSync(saved).mode & 0o777, readFileSync(saved, 'utf8').includes('made-up')]).toEqual([
    0o600,
    false,
  ]);
  expect(await (await startVigil(['--data-dir', dataDir])).api.list('/companies')).toMatchObject([
    { name: 'Back Office' },
  ]);
});

test('with no answers it says so', async () => {
  expect(await runVigil(['onboard', '--data-dir', temporaryFolder()])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--yes'),
  });
});
