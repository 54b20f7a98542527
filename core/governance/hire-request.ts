import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand } from '../actions/action.ts';
import type { Change } from '../actions/change.ts';
import { cashInput, clientId, id, requiredText } from '../actions/fields.ts';
import { can } from '../actions/permissions.ts';
import { invalidField } from '../actions/validate.ts';
import { agentFields, agentSchema, newAgentSchema, type Agent, type NewAgent } from '../agents/agent.ts';
import type { Runtime } from '../agents/runtime.ts';
import { insertAgent, readAgent, readUnfiredAgent, updateAgent } from '../agents/staff.ts';
import type { Approval, ApprovalKind } from '../approvals/approval.ts';
import { asAsked, askBoard, rationale } from '../approvals/ask-board.ts';
import { receiptOf, receiptSchema } from '../approvals/receipt.ts';
import { enforceBudgets } from '../budgets/enforce.ts';
import { checkActive } from '../goals/goal.ts';
import { checkModel, modelOf } from '../meter/models.ts';
import { checkAgent, checkReach } from './checks.ts';
import { dismissCandidate } from './firing.ts';
import { lockAsCaller, requireInLine } from './org-chart.ts';
import { startTrial, trialTermsSchema } from './trial.ts';

const termsSchema = z.object({
  agent: newAgentSchema,
  /** What its role may do beyond what every agent may. */
  permissions: z.array(z.string()),
  trial: trialTermsSchema.nullable(),
});

const permissionsOf = ({ core }: Change, role: string): string[] =>
  core.registry.roles.get(role)?.permissions.map(({ name }) => name) ?? [];

async function checkPost(change: Change, agent: NewAgent): Promise<void> {
  await checkAgent(change, agent);
  await checkActive(change, 'goalId', agent.goalId);
  await checkModel(change, agent.runtime);
}

/** Whatever was changed during the trial, the candidate becomes what the request states. */
async function hireCandidate(change: Change, approval: Approval, agent: NewAgent): Promise<Agent> {
  const { role: _role, ...post } = agent;
  await updateAgent(change, approval.subjectId, post, { reason: 'Hired.', author: approval.requestedBy });
  await change.db
    .updateTable('agents')
    .set({ standing: 'staff', sponsorId: null })
    .where('id', '=', approval.subjectId)
    .execute();
  return readAgent(change, approval.subjectId);
}

export const hireRequest: ApprovalKind = {
  name: 'hire',
  levels: ['owner'],
  onApproved: (change, approval) =>
    asAsked(async () => {
      const { agent, permissions, trial } = termsSchema.parse(approval.terms);
      checkReach(change, agent.runtime);
      await checkPost(change, agent);
      if (permissionsOf(change, agent.role).some((each) => !permissions.includes(each))) {
        throw new Refusal('conflict', `The role "${agent.role}" has gained permissions.`);
      }
      const hired = await (trial
        ? hireCandidate(change, approval, agent)
        : insertAgent(change, agent, { author: approval.requestedBy }));
      change.record('agents.hire', {
        subject: `agent:${hired.id}`,
        data: z.encode(agentSchema, hired),
        cause: `approval:${approval.id}`,
      });
      await enforceBudgets(change);
    }),
  onRefused: (change, approval) =>
    dismissCandidate(change, approval.subjectId, {
      reason: `Not hired. ${approval.reason ?? 'Nobody decided in time.'}`,
      cause: `approval:${approval.id}`,
    }),
};

/** Never the asker's command or address, which the operator granted to it alone. */
function usualRuntime(asker: Agent | undefined): Runtime {
  const model = asker && modelOf(asker.runtime);
  return model ? { kind: 'model', ...model } : { kind: 'builtin' };
}

export const proposeHire = defineCommand({
  name: 'agents.proposeHire',
  summary: 'Ask the board to hire an agent below you',
  route: 'POST /requests/hire',
  creates: true,
  access: can.leadStaff,
  tool: true,
  subject: 'approval',
  input: newAgentSchema.extend({
    jobDescription: requiredText(16_000),
    reportsTo: id.optional().describe('You, when left out.'),
    runtime: agentFields.runtime.optional().describe('Your own model, when left out.'),
    monthlyBudget: cashInput,
    trial: trialTermsSchema
      .optional()
      .describe('A task that it does now, at your cost, for the board to see.'),
    rationale,
    clientId: clientId.optional(),
  }),
  output: receiptSchema,
  async handler(change, { trial = null, rationale: why, clientId: _clientId, ...asked }) {
    const { actor } = change;
    await lockAsCaller(change);
    const asker = actor.kind === 'agent' ? await readAgent(change, actor.id) : undefined;
    const { reportsTo = asker?.id ?? null, runtime = usualRuntime(asker) } = asked;
    const agent = { ...asked, reportsTo, runtime };
    await checkPost(change, agent);
    if (reportsTo !== null && reportsTo !== actor.id) {
      await requireInLine(change, await readUnfiredAgent(change, reportsTo));
    }
    if (trial && trial.budget > agent.monthlyBudget) {
      throw invalidField('trial.budget', 'must be at most monthlyBudget');
    }

    const request = await askBoard(change, {
      kind: hireRequest.name,
      ...(trial && { subjectId: await startTrial(change, agent, trial) }),
      summary: `Hire ${agent.name} as ${agent.title || agent.role}`,
      terms: z.encode(termsSchema, { agent, permissions: permissionsOf(change, agent.role), trial }),
      rationale: why,
    });
    return receiptOf(request);
  },
});
