import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import pg from 'pg';
import { expect, onTestFinished } from 'vitest';
import type { Api } from '#testing/api.ts';
import type { TestInstance } from '#testing/instance.ts';
import { queryOnce } from '#testing/postgres.ts';
import { provisionToken } from './people/people.ts';

export const shell = (script: string) => ({ kind: 'process', command: 'sh', args: ['-c', script] });

/** Hands its token to the test, and stays in its run until the test lets it go. */
const puppet = shell(`cd; rm -f leave; mkfifo leave; echo "$VIGIL_RUN_ID $VIGIL_TOKEN" > draft; mv draft token
  read -r _ < leave`);

/** A company of the operator's. Its agents are paused when the test ends, so that none runs on into the next. */
export async function newCompany(vigil: TestInstance, fields: object = {}): Promise<Api> {
  const { id } = await vigil.api.post('/companies', { name: 'Test company', ...fields });
  onTestFinished(async () => {
    const company = vigil.api.inCompany(id);
    const agents = await query(
      vigil,
      `select id from agents where company_id = '${id}' and status = 'active'`,
    );
    for (const agent of agents) await company.send('POST', `/agents/${agent.id}/pause`);
  });
  return vigil.api.inCompany(id);
}

/** Someone who is not the operator. With a company, they are its member and `api` is inside it. */
export async function newPerson(vigil: TestInstance, company?: Api, level = 'viewer') {
  const email = `${randomUUID()}@example.invalid`;
  const { id } = await vigil.api.post('/people', { name: `A ${level}`, email });
  const token = randomUUID();
  await provisionToken(vigil.instance.core, id, 'test', token);
  await company?.post('/members', { email, level });
  return { id, email, token, api: (company ?? vigil.api).withToken(token) };
}

export const hire = (company: Api, fields: object = {}) =>
  company.post('/agents', { name: 'Clerk', role: 'clerk', runtime: shell('true'), ...fields });

export const hirePuppet = (company: Api, fields: object = {}) =>
  hire(company, { runtime: puppet, ...fields });

/** The agent's home, where it also works when it has no ticket. */
export const workspaceOf = (vigil: TestInstance, company: Api, agent: { id: string }) =>
  path.join(vigil.dataDir, 'workspaces', company.companyId, agent.id);

export const runsOf = (company: Api, agent: { id: string }) => company.list(`/runs?agentId=${agent.id}`);

export const finishedRun = (company: Api, agent: { id: string }, matches = (_run: any): unknown => true) =>
  company.find(`/runs?agentId=${agent.id}`, (run) => run.finishedAt && matches(run));

export const logOf = async (company: Api, run: { id: string }) =>
  (await company.list(`/runs/${run.id}/log`)).toReversed();

/** Wakes a new agent, and gives its finished run. */
export async function runOnce(company: Api, fields: object) {
  const agent = await hire(company, fields);
  await company.post(`/agents/${agent.id}/wake`);
  return finishedRun(company, agent);
}

/** Waits for a puppet's next run, and acts as it. */
export async function nextRun(vigil: TestInstance, company: Api, agent: { id: string }) {
  const workspace = workspaceOf(vigil, company, agent);
  const file = path.join(workspace, 'token');
  await expect.poll(() => existsSync(file)).toBe(true);
  const [runId, token] = readFileSync(file, 'utf8').trim().split(' ') as [string, string];
  rmSync(file);
  return {
    agentId: agent.id,
    runId,
    token,
    api: company.withToken(token),
    finish: async () => {
      await writeFile(path.join(workspace, 'leave'), '\n');
      return finishedRun(company, agent, (run) => run.id === runId);
    },
  };
}

/** A new agent in the middle of a real run. */
export async function runningAgent(vigil: TestInstance, company: Api, fields: object = {}) {
  const agent = await hirePuppet(company, fields);
  await company.post(`/agents/${agent.id}/wake`);
  return nextRun(vigil, company, agent);
}

export const query = (vigil: TestInstance, statement: string): Promise<any[]> =>
  queryOnce(vigil.databaseUrl, statement);

export const waitingWakes = (vigil: TestInstance, agentId: string) =>
  query(vigil, `select reason from wakes where agent_id = '${agentId}' order by id`).then((rows) =>
    rows.map((row) => row.reason),
  );

/** Oldest first. */
export const auditOf = async (company: Api, action: string) =>
  (await company.list('/audit')).filter((entry) => entry.action === action).toReversed();

export const refusal = (status: number, words: string | RegExp = '') => ({
  status,
  body: {
    error: {
      code: expect.any(String),
      message: typeof words === 'string' ? expect.stringContaining(words) : expect.stringMatching(words),
    },
  },
});

export const times = <Result>(count: number, work: (index: number) => Promise<Result>) =>
  Promise.all(Array.from({ length: count }, (_, index) => work(index)));

/** Keeps a statement's locks until `release`, to make two requests meet at a chosen point. */
export async function holdLocks(vigil: TestInstance, statement: string) {
  const client = new pg.Client(vigil.databaseUrl);
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(`begin; ${statement}`);
  return { release: () => client.query('rollback') };
}

export async function blockedQueries(vigil: TestInstance): Promise<number> {
  const waiting = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
  return (await query(vigil, waiting)).length;
}
