import type { Api } from '#testing/api.ts';
import type { TestInstance } from '#testing/instance.ts';
import { hirePuppet, query, runningAgent, times } from '../company.fixtures.ts';

/** A manager in the middle of a run, and its idle reports. */
export async function newTeam(vigil: TestInstance, company: Api, size = 1) {
  const manager = await runningAgent(vigil, company, { name: 'Manager' });
  const reports = await times(size, (index) =>
    hirePuppet(company, { name: `Report ${index}`, reportsTo: manager.agentId }),
  );
  return { manager, reports };
}

/** A program that can call the API with `call(method, path, body)`, and knows its `run`. */
export const nodeAgent = (source: string) => ({
  kind: 'process',
  command: 'node',
  args: [
    '--input-type=module',
    '-e',
    `const { env } = process;
    const call = (method, path, body) => fetch(env.VIGIL_URL + '/api/v1/companies/' + env.VIGIL_COMPANY_ID + path, {
      method,
      headers: { authorization: 'Bearer ' + env.VIGIL_TOKEN, 'content-type': 'application/json' },
      body: JSON.stringify(body ?? (method === 'GET' ? undefined : {})),
    }).then((response) => response.json());
    const run = await call('GET', '/runs/' + env.VIGIL_RUN_ID);
    ${source}`,
  ],
});

export const ticketWhen = (company: Api, ticket: { id: string }, status: string) =>
  company.find('/tickets', (each) => each.id === ticket.id && each.status === status);

/** As if its runs had ended, and it had been hired, an hour ago. */
export const letAnHourPass = (vigil: TestInstance, agentId: string) =>
  query(
    vigil,
    `update runs set finished_at = finished_at - interval '1 hour' where agent_id = '${agentId}';
     update agents set created_at = created_at - interval '1 hour' where id = '${agentId}'`,
  );
