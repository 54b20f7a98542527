import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineHandoff, type Context } from '../actions/action.ts';
import { makeChange } from '../actions/change.ts';
import { id, requiredText, text } from '../actions/fields.ts';
import type { Permission } from '../actions/permissions.ts';
import { invalidField } from '../actions/validate.ts';
import { readUnfiredAgent } from '../agents/staff.ts';
import type { ApprovalKind } from '../approvals/approval.ts';
import { askBoard, rationale } from '../approvals/ask-board.ts';
import { isBelow } from '../governance/org-chart.ts';
import { holdRun } from '../runs/run-tokens.ts';
import { fetchSkill } from './from-git.ts';
import { activateSkill, activeVersion, giveSkills, readSkill, storeSkill } from './library.ts';
import { readPackage } from './package.ts';
import { SKILL_FILE, skillSchema, type SkillPackage } from './skill.ts';

const canPropose: Permission = { name: 'skills.propose', levels: ['owner', 'quant'], agents: 'all' };

const termsSchema = z.object({ name: z.string(), replacesId: id.nullable(), agentIds: z.array(id) });

export const skillApproval: ApprovalKind = {
  name: 'skill',
  levels: ['owner'],
  async onApproved(change, approval) {
    const { name, replacesId, agentIds } = termsSchema.parse(approval.terms);
    if (((await activeVersion(change, name))?.id ?? null) !== replacesId)
      throw new Refusal(
        'conflict',
        `The skill ${name} has changed since this was asked. Reject this request.`,
      );
    await activateSkill(change, approval.subjectId, `approval:${approval.id}`);
    await giveSkills(change, agentIds, [name]);
  },
  // Its files stay, so that the request still shows what was refused.
  async onRefused(change, { subjectId }) {
    await change.db.updateTable('skills').set({ status: 'retired' }).where('id', '=', subjectId).execute();
  },
};

const proposalSchema = z.strictObject({
  url: requiredText(2_000)
    .optional()
    .describe("A git URL, or the address of a skill's page in a repository."),
  folder: text(500).optional().describe('When the repository holds several.'),
  text: requiredText(110_000).optional().describe(`In place of a URL: a whole ${SKILL_FILE}.`),
  agentIds: z.array(id).max(200).default([]).describe('Who gets it.'),
  rationale: rationale.optional(),
});

function packageOf({ actor }: Context, given: z.output<typeof proposalSchema>): Promise<SkillPackage> {
  if ((given.url === undefined) === (given.text === undefined))
    throw invalidField('url', 'give either it or text');
  if (given.url !== undefined) return fetchSkill(actor, given.url, given.folder || undefined);
  return readPackage([{ path: SKILL_FILE, content: Buffer.from(given.text!), executable: false }], null);
}

/** An agent that names nobody means itself. */
async function recipientsOf(context: Context, named: readonly string[]): Promise<string[]> {
  const { actor } = context;
  const agentIds = named.length === 0 && actor.kind === 'agent' ? [actor.id] : [...new Set(named)];
  for (const agentId of agentIds) {
    const { name } = await readUnfiredAgent(context, agentId);
    if (actor.kind === 'agent' && agentId !== actor.id && !(await isBelow(context, agentId, actor.id)))
      throw new Refusal('forbidden', `agentIds: ${name} is not below you`);
  }
  return agentIds;
}

export const proposeSkill = defineHandoff({
  name: 'skills.propose',
  summary: 'Ask the board for a skill, or for a new version of one. No agent gets it until a person approves',
  route: 'POST /skills',
  creates: true,
  tool: true,
  access: canPropose,
  input: proposalSchema,
  output: skillSchema.extend({ approvalId: id }),
  async handler(context, input) {
    const { core, companyId, actor } = context;
    if (actor.kind === 'agent' && actor.standing !== 'staff')
      throw new Refusal('forbidden', 'An agent may ask for a skill only once it is hired.');
    const agentIds = await recipientsOf(context, input.agentIds);
    const found = await packageOf(context, input);
    const { name, source } = found;

    return makeChange(core, companyId, actor, async (change) => {
      if (actor.kind === 'agent') await holdRun(change.db, actor);
      const { id: skillId, digest } = await storeSkill(change, found);
      const replacesId = (await activeVersion(change, name))?.id ?? null;
      change.record('skills.propose', { subject: `skill:${skillId}`, data: { name, source, digest } });
      const approval = await askBoard(change, {
        kind: skillApproval.name,
        subjectId: skillId,
        summary: replacesId ? `Replace the skill ${name} with a new version` : `Add the skill ${name}`,
        terms: { name, source, digest, replacesId, agentIds },
        rationale: input.rationale,
      });
      return { ...(await readSkill(change, skillId)), approvalId: approval.id };
    });
  },
});
