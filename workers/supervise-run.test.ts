import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:net';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { notify } from '#base/database/notifications.ts';
import { auditOf, finishedRun, hire, newCompany, nextRun, query, refusal } from '#core/company.fixtures.ts';
import { runningAgent, runOnce, runsOf, waitingWakes, workspaceOf, logOf } from '#core/company.fixtures.ts';
import { finishLostRuns, renewLease, startRun, stopTopicOf } from '#core/runs/lifecycle.ts';
import { createTicket } from '#core/tickets/actions.ts';
import type { Api } from '#testing/api.ts';
import { useInstance } from '#testing/instance.ts';
import { temporaryFolder } from '#testing/processes.ts';
import { ceo } from './roles/ceo.ts';

const vigil = useInstance();

const lapseLease = (runId: string) =>
  query(vigil, `update runs set lease_until = now() - interval '1 ms' where id = '${runId}'`);

/** Pids mean nothing across a sandbox, so the agent's grandchild shows that it lives by holding a connection. */
async function startTree(company: Api, fields: object = {}) {
  const grandchild = `process.on('SIGTERM', () => {}); require('node:net').connect('alive.sock')`;
  const args = ['-c', '(node -e "$0" & wait) & wait', grandchild];
  const agent = await hire(company, { runtime: { kind: 'process', command: 'sh', args }, ...fields });
  const workspace = workspaceOf(vigil, company, agent);
  mkdirSync(workspace, { recursive: true });
  // A socket's path holds about a hundred bytes, which the workspace's passes.
  const shortcut = path.join(temporaryFolder(), 'w');
  symlinkSync(workspace, shortcut);
  const server = createServer().listen(path.join(shortcut, 'alive.sock'));
  onTestFinished(() => void server.close());
  const connected = once(server, 'connection');
  await company.post(`/agents/${agent.id}/wake`);
  const [socket] = await connected;
  const [run] = await runsOf(company, agent);
  return { agent, run, gone: once(socket.resume(), 'close') };
}

describe("a run's processes die", () => {
  test('at its deadline', async () => {
    const company = await newCompany(vigil);
    const { agent, gone } = await startTree(company, { timeoutSeconds: 3 });
    await gone;
    expect((await finishedRun(company, agent)).status).toBe('timed_out');
    expect(await waitingWakes(vigil, agent.id)).toEqual([]);
  });

  test('when its agent is paused, and its waiting wakes go too', async () => {
    const company = await newCompany(vigil);
    const { agent, gone } = await startTree(company);
    await company.post(`/agents/${agent.id}/wake`);
    await company.post(`/agents/${agent.id}/pause`);
    await gone;
    expect(await finishedRun(company, agent)).toMatchObject({
      status: 'cancelled',
      summary: 'Its agent was paused.',
    });
    expect(await waitingWakes(vigil, agent.id)).toEqual([]);
    expect(await company.send('POST', `/agents/${agent.id}/wake`)).toEqual(refusal(409, 'paused'));
  });

  test('when its lease is lost, and the agent is woken again for the same reasons', async () => {
    const company = await newCompany(vigil);
    const { agent, run, gone } = await startTree(company);
    await lapseLease(run.id);
    expect(await renewLease(vigil.instance.core, run.id)).toBe('lost');
    await finishLostRuns(vigil.instance.core);
    await gone;
    const retry = await company.find(`/runs?agentId=${agent.id}`, ({ id }) => id !== run.id);
    expect(retry.wakes).toEqual([{ reason: 'retry', cause: `run:${run.id}` }, ...run.wakes]);
    expect(await auditOf(company, 'runs.finish')).toMatchObject([{ data: { status: 'lost' } }]);
  });

  test('when Vigil stops, and the next start runs the agent again', async () => {
    const company = await newCompany(vigil);
    const { agent, run, gone } = await startTree(company);
    await vigil.restart(() => gone);
    expect(await company.get(`/runs/${run.id}`)).toMatchObject({
      status: 'cancelled',
      summary: 'Vigil was stopped.',
    });
    await company.find(`/runs?agentId=${agent.id}&status=running`);
  });
});

describe("a run's token", () => {
  test('dies with the run, and the next run gets another', async () => {
    const company = await newCompany(vigil);
    const first = await runningAgent(vigil, company);
    expect((await first.api.get('')).level).toBeNull();
    await first.finish();
    await company.post(`/agents/${first.agentId}/wake`);
    const second = await nextRun(vigil, company, { id: first.agentId });
    expect(await first.api.send('GET', '')).toEqual(refusal(401));
    await second.api.get('');
    await lapseLease(second.runId);
    expect(await second.api.send('GET', '')).toEqual(refusal(401));
  });

  test('changes nothing with a request whose body arrives after the run has ended', async () => {
    const company = await newCompany(vigil);
    const agent = await runningAgent(vigil, company);
    const headers = { authorization: `Bearer ${agent.token}`, 'content-type': 'application/json' };
    const slow = request(`${company.url}${company.prefix}/tickets`, { method: 'POST', headers });
    const answered = once(slow, 'response');
    await new Promise((sent) => slow.write('{"title":', sent));
    await agent.api.get('');
    await agent.finish();
    slow.end('"Too late"}');
    expect((await answered)[0].resume().statusCode).toBe(401);
    expect(await company.list('/tickets')).toEqual([]);
  });
});

test('a job that runs twice, or a stale word to stop, leaves a run alone', async () => {
  const { core } = vigil.instance;
  const company = await newCompany(vigil);
  const run = await runningAgent(vigil, company);
  const lease = async () =>
    (await query(vigil, `select lease_until from runs where id = '${run.runId}'`))[0].lease_until;
  const before = await lease();
  await notify(core.db, stopTopicOf(run.agentId));
  await expect.poll(lease).not.toEqual(before);

  await company.post(`/agents/${run.agentId}/wake`);
  expect(
    await startRun(core, { companyId: company.companyId, agentId: run.agentId }, 'other'),
  ).toBeUndefined();
  expect(await waitingWakes(vigil, run.agentId)).toEqual(['manual']);
  expect((await run.finish()).status).toBe('succeeded');
});

describe('built-in code', () => {
  const builtin = { role: 'ceo', runtime: { kind: 'builtin' } };
  function asCeo(code: typeof ceo.builtin) {
    const spy = vi.spyOn(ceo, 'builtin').mockImplementation(code);
    onTestFinished(() => spy.mockRestore());
  }

  test('acts through actions, and its failure ends only its run', async () => {
    const company = await newCompany(vigil);
    asCeo(async ({ call, log }) => {
      log((await call(createTicket, { title: 'From code' })).createdBy.kind);
      throw new Error(`Broke\0 ${'😀'.repeat(4_000)}`);
    });
    const run = await runOnce(company, builtin);
    expect(run).toMatchObject({
      status: 'failed',
      summary: expect.stringMatching(/^Broke\uFFFD (😀){1996}\uFFFD$/u),
    });
    expect(await logOf(company, run)).toMatchObject([{ text: 'agent' }]);
  });

  test('that hangs is ended at its deadline, and can do nothing afterwards', async () => {
    const company = await newCompany(vigil);
    let callLate = (): Promise<unknown> => Promise.resolve();
    asCeo(({ call }) => {
      callLate = () => call(createTicket, { title: 'Too late' });
      return new Promise(() => {});
    });
    expect((await runOnce(company, { ...builtin, timeoutSeconds: 1 })).status).toBe('timed_out');
    await expect(callLate()).rejects.toMatchObject({ status: 'timed_out' });
  });
});
