import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, expect, test } from 'vitest';
import { spawnConfined } from '#base/confinement/index.ts';
import { packageRoot } from '#base/package-root.ts';
import { booked } from '#core/meter/calls.fixtures.ts';
import { temporaryFolder } from '#testing/processes.ts';
import { claudeCode, hireCoder } from '#workers/runtimes/coding-agents/suite.fixtures.ts';
import { useConfinedInstance } from './confined.fixtures.ts';
import { install } from './install.ts';

const packages = await install('openclaw@2026.9.6');
const vigil = useConfinedInstance();

// Its first start finishes its installation, which is read-only to an agent. That start has no network either.
beforeAll(async () => {
  const first = await spawnConfined({
    command: `${packages}/.bin/openclaw`,
    args: ['--version'],
    env: { DO_NOT_TRACK: '1' },
    home: '/tmp',
    writableFolders: [packages],
    hiddenPaths: [],
  });
  first.stdin.end();
  const [printed, complaint] = await Promise.all([text(first.stdout), text(first.stderr), first.exited]);
  expect(printed, complaint).toContain('2026.9.6');
}, 180_000);

const tool = (name: string, input: object) => ({ name: `vigil__${name}`, input });

/** With the script that the manual gives. */
function hireOpenClaw(fields: object = {}) {
  const manual = readFileSync(path.join(packageRoot, 'docs/remote-agents.md'), 'utf8');
  const script = path.join(temporaryFolder(), 'openclaw.sh');
  writeFileSync(script, /```sh\n(.*?)```/s.exec(manual)![1]!);
  const subject = claudeCode('unused');
  const args = [script, `${packages}/.bin/openclaw`];
  const runtime = { kind: 'acp', command: 'sh', args, provider: 'mock', model: subject.model };
  return hireCoder(vigil, subject, { runtime, ...fields });
}

test('OpenClaw completes a ticket through MCP, and its spend is what the provider bills', async () => {
  const { provider, company, run, newTicket } = await hireOpenClaw();
  const { id, assign } = await newTicket('Mend the kettle');
  const ended = await run(
    assign,
    { toolCalls: [tool('tickets_update', { id, status: 'done' })] },
    'The kettle is mended.',
  );

  expect(ended, ended.log).toMatchObject({ status: 'succeeded', summary: 'The kettle is mended.' });
  expect((await company.get(`/tickets/${id}`)).status, ended.log).toBe('done');
  const { calls, micros, tokens } = provider.tally();
  expect(await booked(vigil, company)).toEqual({ calls, micros, tokens });
});

test('OpenClaw is stopped by its budget in a loop', async () => {
  const { provider, company, agent, run, newTicket } = await hireOpenClaw({ monthlyBudget: '1.25' });
  const { id, assign } = await newTicket('Boil the sea');
  const stopped = await run(assign, {
    toolCalls: [tool('tickets_get', { id })],
    usage: { outputTokens: 8_000 },
  });

  expect(stopped.status, stopped.log).toBe('cancelled');
  expect(await company.get(`/agents/${agent.id}`)).toMatchObject({ status: 'paused', pausedFor: 'budget' });
  const { calls, micros, tokens } = provider.tally();
  expect(await booked(vigil, company)).toEqual({ calls, micros, tokens });
  expect(calls).toBeGreaterThan(1);
  expect(micros).toBeLessThanOrEqual(1_250_000n);
});
