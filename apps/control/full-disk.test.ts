import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { entryPath } from '#base/entries.ts';
import { Api } from '#testing/api.ts';
import { startVigil } from '#testing/command.ts';
import { ADMIN_TOKEN } from '#testing/instance.ts';
import { describeNeeding, findProgram } from '#testing/needs.ts';
import { startProgram, temporaryFolder } from '#testing/processes.ts';

vi.setConfig({ testTimeout: 120_000 });
const isHealthy = async ({ url }: Api) => (await fetch(`${url}/api/health`)).ok;

describeNeeding(['bubblewrap'], 'on a small disk', () => {
  test('a full disk is named, loses nothing that was accepted, and needs no restart once there is room', async () => {
    const disk = temporaryFolder();
    const sandbox = ['--die-with-parent', '--dev-bind', '/', '/', '--size', '160000000', '--tmpfs', disk];
    const server = startProgram(
      findProgram('bubblewrap'),
      [
        ...sandbox,
        'sh',
        '-c',
        'echo $$; exec "$@"',
        'sh',
        process.execPath,
        entryPath('main'),
        'start',
        '--empty',
        '--port=0',
        '--data-dir',
        disk,
      ],
      { env: { PATH: process.env.PATH, VIGIL_ADMIN_TOKEN: ADMIN_TOKEN } },
    );
    const ballast = path.join(`/proc/${await server.nextLine()}/root`, disk, 'ballast');
    let url;
    while (!url) url = /running at (\S+)/.exec(await server.nextLine())?.[1];
    const api = new Api(url, ADMIN_TOKEN);
    const company = api.inCompany((await api.post('/companies', { name: 'Cramped' })).id);

    expect(() => writeFileSync(ballast, Buffer.alloc(160e6))).toThrow('ENOSPC');
    const accepted: string[] = [];
    let reply;
    while (
      (reply = await company.send('POST', '/tickets', {
        title: 'More',
        body: crypto.randomUUID().repeat(50),
      })).status === 201
    )
      accepted.push(reply.body.id);
    expect(reply).toMatchObject({
      status: 503,
      body: { error: { message: expect.stringContaining('disk is full') } },
    });

    rmSync(ballast);
    await expect.poll(() => isHealthy(api), { timeout: 60_000 }).toBe(true);
    accepted.push((await company.post('/tickets', { title: 'After' })).id);
    expect((await company.list('/tickets')).map(({ id }) => id).sort((a, b) => a.localeCompare(b))).toEqual(
      accepted.sort((a, b) => a.localeCompare(b)),
    );
    expect(await api.get('/audit/verification')).toMatchObject({ whole: true });
  });
});

test('an embedded Postgres that is killed comes back by itself, with all that was accepted', async () => {
  const dataDir = temporaryFolder();
  const { api } = await startVigil(['--data-dir', dataDir, '--empty']);
  const company = api.inCompany((await api.post('/companies', { name: 'Kept' })).id);
  process.kill(
    Number.parseInt(readFileSync(path.join(dataDir, 'postgres/postmaster.pid'), 'utf8')),
    'SIGKILL',
  );
  await expect
    .poll(() => company.send('GET', '/tickets'))
    .toMatchObject({ status: 503, body: { error: { message: expect.stringContaining('database') } } });
  await expect.poll(() => isHealthy(api), { timeout: 60_000 }).toBe(true);
  await company.post('/tickets', { title: 'After' });
  expect(await api.get('/audit/verification')).toMatchObject({ whole: true });
});
