import type { Api } from '#testing/api.ts';
import type { TestInstance } from '#testing/instance.ts';
import { hirePuppet, newCompany, nextRun, query, shell } from '../company.fixtures.ts';
import { addProvider } from '../meter/meter.fixtures.ts';

const prices = {
  cheap: { input: '1', output: '5' },
  middling: { input: '3', output: '15' },
  dear: { input: '15', output: '75' },
};

export const onModel = (model: keyof typeof prices) => ({ kind: 'model', provider: 'mock', model });

/** A company with three priced models, and a CEO on the middle one whose run the test acts in. */
export async function companyWithCeo(vigil: TestInstance, providerUrl: string, fields: object = {}) {
  const company = await newCompany(vigil);
  await addProvider(company, providerUrl, { prices });
  const { id, runtime } = await hirePuppet(company, { name: 'Chief', role: 'ceo', ...fields });
  await company.patch(`/agents/${id}`, { runtime: { ...runtime, provider: 'mock', model: 'middling' } });
  const run = async () => {
    await company.post(`/agents/${id}/wake`);
    return nextRun(vigil, company, { id });
  };
  return { company, ceo: { id, run, ...(await run()) } };
}

export const writer = {
  name: 'Writer',
  role: 'writer',
  jobDescription: 'Write the newsletter.',
  monthlyBudget: '20',
  rationale: 'Nobody writes it.',
};

export const onMiddlingProgram = { ...shell('true'), provider: 'mock', model: 'middling' };

export const approve = (person: Api, request: { id: string }) =>
  person.send('POST', `/approvals/${request.id}/approve`);

export const reject = (person: Api, request: { id: string }, reason = 'Not now.') =>
  person.post(`/approvals/${request.id}/reject`, { reason });

export const fire = (company: Api, agent: { id: string }, reason = 'No longer needed.') =>
  company.post(`/agents/${agent.id}/fire`, { reason });

export const named = async (company: Api, name: string) =>
  (await company.list('/agents')).filter((agent) => agent.name === name);

export async function expire(vigil: TestInstance, company: Api, request: { id: string }) {
  await query(vigil, `update approvals set expires_at = now() where id = '${request.id}'`);
  return company.find('/approvals?status=expired', ({ id }) => id === request.id);
}
