import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { hire, query } from '#core/company.fixtures.ts';
import { addProvider } from '#core/meter/meter.fixtures.ts';
import { ringWaitingWakes } from '#core/wakes/wake.ts';
import type { Api } from '#testing/api.ts';
import type { TestInstance } from '#testing/instance.ts';
import { startModelProvider, type ModelRequest, type Reply, type Script } from '#testing/model-provider.ts';

export const MODEL = 'claude-sonnet-4-5';

/** A reply that calls one tool. */
export const call = (name: string, input: unknown = {}): Reply => ({ toolCalls: [{ name, input }] });

/** The id of the ticket that the briefing gives the run. */
export const ticketOf = ({ prompt }: ModelRequest) =>
  /^# The ticket for this run\n\nIts id is ([\w-]+)/m.exec(prompt)?.[1];

/** What a tool gave, the last by default: its JSON, or the words of its refusal. */
export function resultOf({ toolResults }: ModelRequest, index = -1): any {
  const text = toolResults.at(index)!.output.split('\n').slice(1, -1).join('\n');
  return /^[[{]/.test(text) ? JSON.parse(text) : text;
}

/** Checks out the run's ticket, comments and closes it. */
export const worksItsTicket: Script = (request) => {
  const id = ticketOf(request);
  const steps = [
    call('tickets_checkOut', { id }),
    call('tickets_comment', { id, body: 'Here is the result.' }),
    call('tickets_update', { id, status: 'done' }),
  ];
  return id === undefined ? 'There is nothing to do.' : (steps[request.step] ?? 'The ticket is done.');
};

/** A `model` runtime with a mock provider of its own, which ends with the test. */
export async function scriptedRuntime(company: Api, script: Script, kind = 'anthropic') {
  const provider = await startModelProvider({ script });
  onTestFinished(() => provider.close());
  const name = `mock-${randomUUID().slice(0, 8)}`;
  const prices = kind === 'anthropic' ? {} : { [MODEL]: { input: '3', output: '15' } };
  await addProvider(company, provider.url, { name, kind, prices });
  return { provider, runtime: { kind: 'model', provider: name, model: MODEL } };
}

/** A new agent whose model says what the script says. */
export async function scriptedAgent(company: Api, script: Script, fields: object = {}, kind = 'anthropic') {
  const { provider, runtime } = await scriptedRuntime(company, script, kind);
  return { agent: await hire(company, { runtime, ...fields }), provider, runtime };
}

/** Lets the pause after an agent's failed run pass at once. */
export async function skipBackoff(vigil: TestInstance, agent: { id: string }) {
  await query(
    vigil,
    `update wakes set not_before = now(), created_at = now() - interval '1 minute' where agent_id = '${agent.id}'`,
  );
  await ringWaitingWakes(vigil.instance.core);
}
