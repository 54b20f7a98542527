import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand } from '../actions/action.ts';
import { clientId } from '../actions/fields.ts';
import type { Permission } from '../actions/permissions.ts';
import { isLocal } from '../agents/runtime.ts';
import { readUnfiredAgent, updateAgent } from '../agents/staff.ts';
import { approvalSchema, type ApprovalKind } from '../approvals/approval.ts';
import { askBoard, rationale } from '../approvals/ask-board.ts';

const askForNetwork = { name: 'network.ask', levels: [], agents: 'all' } as const satisfies Permission;

export const requestNetwork = defineCommand({
  name: 'network.request',
  summary: 'Ask the board to let your program reach the network',
  route: 'POST /network-requests',
  creates: true,
  tool: true,
  access: askForNetwork,
  subject: 'approval',
  input: z.strictObject({ rationale, clientId: clientId.optional() }),
  output: approvalSchema,
  async handler(change, input) {
    const { id, name, runtime } = await readUnfiredAgent(change, change.actor.id);
    if (!isLocal(runtime))
      throw new Refusal('conflict', 'Only an agent that runs as a local program can be given the network.');
    if (runtime.network) throw new Refusal('conflict', 'You have been given the network already.');
    return askBoard(change, {
      kind: networkApproval.name,
      subjectId: id,
      summary: `Let ${name} reach the network`,
      terms: { runtime },
      rationale: input.rationale,
    });
  },
});

export const networkApproval: ApprovalKind = {
  name: 'network',
  levels: ['owner'],
  async onApproved(change, { id, subjectId, terms }) {
    const { name, runtime } = await readUnfiredAgent(change, subjectId);
    if (!isLocal(runtime) || !isDeepStrictEqual(runtime, terms.runtime))
      throw new Refusal('conflict', `${name} no longer runs the program that this request is for.`);
    const granted = { runtime: { ...runtime, network: true } };
    // This refuses an owner who is not the operator, since the machine's network is every company's.
    await updateAgent(change, subjectId, granted);
    change.record('agents.update', { subject: `agent:${subjectId}`, data: granted, cause: `approval:${id}` });
  },
};
