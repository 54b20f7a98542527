import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { logOf, newCompany, runOnce, shell, workspaceOf } from '#core/company.fixtures.ts';
import { useInstance } from '#testing/instance.ts';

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
