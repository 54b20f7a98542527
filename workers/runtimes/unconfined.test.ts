import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { finishedRun, logOf, newCompany, newPerson, refusal, runningAgent } from '#core/company.fixtures.ts';
import { runOnce, shell, times, workspaceOf } from '#core/company.fixtures.ts';
import { addProvider } from '#core/meter/meter.fixtures.ts';
import { runInWorkspace } from '#core/workspaces/run-in-workspace.ts';
import { useInstance } from '#testing/instance.ts';
import { setKey, startVenue } from '#testing/venues.ts';
import fund from '../../templates/prediction-market-fund.json' with { type: 'json' };

// A file of its own, because a process looks for bubblewrap only once.
const vigil = useInstance();
beforeEach(() => void vi.stubEnv('PATH', ''));

test("a machine that cannot confine says so, in the API and in each run's log", async () => {
  const { confinement } = await vigil.api.get('/machine');
  expect(confinement).toEqual({
    available: false,
    reason: expect.stringMatching(/not installed|needs Linux/),
  });

  const company = await newCompany(vigil);
  const run = await runOnce(company, { runtime: shell('echo Hello') });
  expect(run).toMatchObject({ status: 'succeeded', summary: 'Hello' });
  expect(await logOf(company, run)).toMatchObject([
    {
      stream: 'err',
      text: expect.stringContaining(`cannot confine this command, because ${confinement.reason}`),
    },
    { stream: 'out', text: 'Hello' },
  ]);
});

test('a daemon that keeps the output open does not keep the run open', async () => {
  // Inside a sandbox, the pid that is killed below would mean another process.
  expect((await vigil.api.get('/machine')).confinement.available).toBe(false);
  const company = await newCompany(vigil);
  const script = `const daemon = child_process.spawn('sleep', ['40'], { detached: true, stdio: 'inherit' });
    fs.writeFileSync('daemon.pid', String(daemon.pid));
    daemon.unref();
    process.stdout.write('Left');`;
  const run = await runOnce(company, { runtime: { kind: 'process', command: 'node', args: ['-e', script] } });
  const pid = readFileSync(path.join(workspaceOf(vigil, company, { id: run.agentId }), 'daemon.pid'), 'utf8');
  onTestFinished(() => void process.kill(Number(pid)));
  expect(run).toMatchObject({ status: 'succeeded', summary: 'Left' });
});

test("a model key stops all local code until its own company's owner allows it", async () => {
  const [keyed, other] = [await newCompany(vigil), await newCompany(vigil)];
  const barOf = async () => (await vigil.api.get('/machine')).localCodeBar;
  const hello = () => runOnce(other, { runtime: shell('echo Hello') });
  const refused = { status: 'failed', summary: expect.stringContaining('must first allow it') };
  await addProvider(keyed, vigil.instance.url, { name: 'keyless', kind: 'openai-compatible', key: null });
  expect(await barOf()).toBeNull();

  const running = await runningAgent(vigil, other);
  await addProvider(keyed, vigil.instance.url);
  const killed = await finishedRun(other, { id: running.agentId });
  expect((await logOf(other, killed)).at(-1).text).toContain('must first allow it');
  await other.put('/local-code', { allowUnconfined: true });
  expect(await times(2, hello)).toMatchObject([refused, refused]);
  expect(await barOf()).toBe('provider-key');
  const ticket = { companyId: other.companyId!, ticketId: (await other.post('/tickets', { title: 'A' })).id };
  const check = { command: 'true', args: [], signal: new AbortController().signal };
  await expect(runInWorkspace(vigil.instance.core, ticket, check)).rejects.toThrow('must first allow it');

  const asked = await keyed.list('/approvals');
  expect([asked, await other.list('/approvals')]).toMatchObject([[{ kind: 'unconfined' }], []]);
  await keyed.post(`/approvals/${asked[0].id}/approve`);
  expect(await keyed.get('/local-code')).toEqual({ allowUnconfined: true });
  expect(await hello()).toMatchObject({ status: 'succeeded' });

  await keyed.put('/local-code', { allowUnconfined: false });
  expect(await hello()).toMatchObject(refused);
  await keyed.post(`/approvals/${(await keyed.list('/approvals'))[0].id}/reject`, { reason: 'No.' });
  expect(await hello()).toMatchObject(refused);
  expect(await keyed.list('/approvals?status=pending')).toEqual([]);
  const { api: trader } = await newPerson(vigil, keyed, 'trader');
  expect(await trader.send('PUT', '/local-code', { allowUnconfined: true })).toEqual(refusal(403));
  await keyed.put('/local-code', { allowUnconfined: true });
  expect(await barOf()).toBeNull();
});

// Last, since the key stays.
test('a key to real money in any company stops all local code, whoever allows it', async () => {
  const at = await startVenue('kalshi');
  const venues = { kalshi: { endpoint: at.url, simulated: false }, polymarket: { use: 'off' } };
  const template = { ...fund, agents: [], desk: { bankroll: '1000', mode: 'paper', venues } };
  const desk = vigil.api.inCompany((await vigil.api.post('/imports', { template, approve: true })).companyId);
  await desk.put('/local-code', { allowUnconfined: true });
  await setKey(desk, at);
  expect(await runOnce(await newCompany(vigil), { runtime: shell('echo Hello') })).toMatchObject({
    status: 'failed',
    summary: expect.stringContaining('while any company has a key to real money'),
  });
  expect((await vigil.api.get('/machine')).localCodeBar).toBe('live-key');
});
