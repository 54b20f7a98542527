import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand } from '../actions/action.ts';
import { clientId, id, requiredText } from '../actions/fields.ts';
import type { Agent } from '../agents/agent.ts';
import type { Runtime } from '../agents/runtime.ts';
import { readUnfiredAgent, updateAgent } from '../agents/staff.ts';
import type { ApprovalKind } from '../approvals/approval.ts';
import { asAsked, askBoard, rationale } from '../approvals/ask-board.ts';
import { receiptOf, receiptSchema } from '../approvals/receipt.ts';
import { voidApprovals } from '../approvals/requests.ts';
import { checkModel, isDearer, modelOf, type ModelName } from '../meter/models.ts';
import { askTheBoard } from './confirmation.ts';
import { lockAsCaller, requireInLine } from './org-chart.ts';

const modelSchema = z.object({ provider: requiredText(60), model: requiredText(200) });
const termsSchema = z.object({ agentId: id, from: modelSchema, to: modelSchema });

/** Only the model changes, so a command or an address stays as the operator set it. */
function withModel({ name, runtime }: Agent, to: ModelName): Runtime {
  if (runtime.kind === 'builtin' || !modelOf(runtime)) {
    throw new Refusal('conflict', `${name} uses no model. Only a person can give it one.`);
  }
  return { ...runtime, ...to };
}

export const modelRequest: ApprovalKind = {
  name: 'model',
  levels: ['owner'],
  onApproved: (change, approval) =>
    asAsked(async () => {
      const { agentId, from, to } = termsSchema.parse(approval.terms);
      const agent = await readUnfiredAgent(change, agentId);
      if (!isDeepStrictEqual(modelOf(agent.runtime), from)) {
        throw new Refusal('conflict', `${agent.name} no longer uses ${from.model}.`);
      }
      await updateAgent(change, agentId, { runtime: withModel(agent, to) });
      change.record('agents.update', {
        subject: `agent:${agentId}`,
        data: to,
        cause: `approval:${approval.id}`,
      });
    }),
};

export const changeModel = defineCommand({
  name: 'agents.changeModel',
  summary: 'Move yourself, or an agent below you, to another model. A dearer one is put to the board',
  route: 'POST /requests/model',
  access: askTheBoard,
  tool: true,
  subject: (_result, { agentId }) => `agent:${agentId}`,
  input: z.strictObject({ agentId: id, ...modelSchema.shape, rationale, clientId: clientId.optional() }),
  output: z.object({ request: receiptSchema.nullable().describe('Null when it has been changed at once.') }),
  async handler(change, { agentId, provider, model, ...input }) {
    await lockAsCaller(change);
    const agent = await readUnfiredAgent(change, agentId);
    if (agentId !== change.actor.id) await requireInLine(change, agent);
    if (agent.standing !== 'staff') throw new Refusal('forbidden', 'A candidate keeps its model.');
    const to = { provider, model };
    const runtime = withModel(agent, to);
    if (isDeepStrictEqual(runtime, agent.runtime)) {
      throw new Refusal('conflict', `${agent.name} already uses ${model}.`);
    }
    await checkModel(change, runtime);
    if (!(await isDearer(change, agent.runtime, runtime))) {
      await updateAgent(change, agentId, { runtime });
      await voidApprovals(change, modelRequest.name, [agentId], 'Its model was changed.');
      return { request: null };
    }
    const from = modelOf(agent.runtime)!;
    const request = await askBoard(change, {
      kind: modelRequest.name,
      subjectId: agentId,
      summary: `Move ${agent.name} from ${from.model} to ${model}, which is dearer`,
      terms: { agentId, from, to },
      rationale: input.rationale,
    });
    return { request: receiptOf(request) };
  },
});
