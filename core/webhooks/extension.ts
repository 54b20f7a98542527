import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { id, time } from '../actions/fields.ts';
import type { InCompany } from '../actions/lookup.ts';
import { can, type Permission } from '../actions/permissions.ts';
import { readAgent } from '../agents/staff.ts';
import { lockCompany } from '../companies/company.ts';
import type { Extension } from '../registry.ts';
import { reportFields, takeReport } from './report.ts';
import { readSigning, rotateSecret } from './secret.ts';

const canFinishRun = { name: 'runs.finish', levels: [], agents: 'all' } as const satisfies Permission;

async function requireWebhook(inCompany: InCompany, agentId: string): Promise<void> {
  const { name, runtime } = await readAgent(inCompany, agentId);
  if (runtime.kind !== 'http')
    throw new Refusal('conflict', `${name} has no webhook: its runtime is ${runtime.kind}, not http.`);
}

const getWebhook = defineQuery({
  name: 'webhooks.get',
  summary: "Read when an agent's webhook secret was made",
  route: 'GET /agents/:id/webhook',
  access: can.read,
  input: z.strictObject({ id }),
  output: z.object({
    secretMadeAt: time.nullable(),
    previousSignsUntil: time.nullable().describe('Until then, the secret before it signs too.'),
  }),
  async handler(context, agent) {
    await requireWebhook(context, agent.id);
    const signing = await readSigning(context, agent.id);
    return { secretMadeAt: signing?.madeAt ?? null, previousSignsUntil: signing?.previousUntil ?? null };
  },
});

const makeSecret = defineCommand({
  name: 'webhooks.rotateSecret',
  summary: "Make a new secret for an agent's webhook. It is shown only in this reply",
  route: 'POST /agents/:id/webhook/secret',
  creates: true,
  access: can.manage,
  subject: (_result, agent) => `agent:${agent.id}`,
  input: z.strictObject({ id }),
  output: z.object({ secret: z.string() }),
  async handler(change, agent) {
    await lockCompany(change);
    await requireWebhook(change, agent.id);
    // One that was stored under a lost VIGIL_SECRET_KEY cannot be read, and this is how it is replaced.
    const before = await readSigning(change, agent.id).catch((error: unknown) => {
      if (error instanceof Refusal) return undefined;
      throw error;
    });
    return { secret: await rotateSecret(change, agent.id, before) };
  },
});

const finishRun = defineCommand({
  name: 'webhooks.finish',
  summary: "End the caller's own run, after its webhook answered 202",
  route: 'POST /runs/:id/finish',
  access: canFinishRun,
  subject: 'run',
  input: z.strictObject({ id, ...reportFields }),
  output: z.object({ id }),
  async handler(change, { id: runId, ...report }) {
    const { actor } = change;
    if (actor.kind !== 'agent' || actor.runId !== runId)
      throw new Refusal('forbidden', 'A run is finished only with its own token.');
    await requireWebhook(change, actor.id);
    await takeReport(change, actor, report);
    return { id: runId };
  },
});

export const webhookExtension: Extension = { actions: [getWebhook, makeSecret, finishRun] };
