import { sql } from 'kysely';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineQuery, type Context } from '../actions/action.ts';
import { id, text } from '../actions/fields.ts';
import { notFound } from '../actions/lookup.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { can } from '../actions/permissions.ts';
import { invalidField } from '../actions/validate.ts';
import { readUnfiredAgent } from '../agents/staff.ts';
import { lockCompany } from '../companies/company.ts';
import { activeVersion, giveSkills, holders, readSkill } from './library.ts';
import { textOf } from './package.ts';
import { ACTIVE_MAX, SKILL_FILE, skillName, skillSchema, type Skill } from './skill.ts';

/** Small enough for a model's tool result. */
const PART_LENGTH = 10_000;

/** What a person has not approved is kept from agents. */
async function readVisible(context: Context, skillId: string): Promise<Skill> {
  const skill = await readSkill(context, skillId);
  if (context.actor.kind === 'agent' && skill.status !== 'active')
    throw new Refusal(
      'forbidden',
      `This version of the skill is ${skill.status}, so only a person may read it.`,
    );
  return skill;
}

const listSkills = defineQuery({
  name: 'skills.list',
  summary: "List the company's approved skills",
  route: 'GET /skills',
  access: can.read,
  input: z.strictObject(paging),
  output: pageOf(skillSchema),
  handler: ({ db, companyId }, page) =>
    readPage(
      db
        .selectFrom('skills')
        .select(['id', 'name', 'description', 'source', 'status', 'createdAt', holders])
        .where((row) => row.and({ companyId, status: 'active' })),
      page,
    ),
});

const getSkill = defineQuery({
  name: 'skills.get',
  summary: 'Read one version of a skill, with the names of its files',
  route: 'GET /skills/:id',
  access: can.read,
  input: z.strictObject({ id }),
  output: skillSchema.extend({
    files: z.array(z.object({ path: z.string(), bytes: z.int(), executable: z.boolean() })),
  }),
  handler: async (context, input) => ({
    ...(await readVisible(context, input.id)),
    files: await context.db
      .selectFrom('skillFiles')
      .select(['path', 'executable', sql<number>`length(content)`.as('bytes')])
      .where('skillId', '=', input.id)
      .orderBy('path')
      .execute(),
  }),
});

const readSkillFile = defineQuery({
  name: 'skills.readFile',
  summary: "Read one of a skill's files",
  route: 'GET /skills/:id/file',
  tool: true,
  access: can.read,
  input: z.strictObject({
    id,
    path: text(500).default(SKILL_FILE),
    offset: z.coerce.number<number>().int().min(0).default(0).describe('The nextOffset of the part before.'),
  }),
  output: z.object({
    text: z.string().nullable().describe('Null for a file that is not text.'),
    nextOffset: z.int().nullable(),
  }),
  async handler(context, { id: skillId, path, offset }) {
    await readVisible(context, skillId);
    const { content } = await context.db
      .selectFrom('skillFiles')
      .select('content')
      .where((row) => row.and({ skillId, path: path.replace(/^\.\//, '') }))
      .executeTakeFirstOrThrow(notFound('file in this skill'));
    const whole = textOf(content);
    if (whole === undefined) return { text: null, nextOffset: null };
    const part = whole.slice(offset, offset + PART_LENGTH).replace(/[\uD800-\uDBFF]$/, '');
    const end = offset + part.length;
    return { text: part, nextOffset: end < whole.length ? end : null };
  },
});

const removeSkill = defineCommand({
  name: 'skills.remove',
  summary: 'Take a skill from the company and from every agent',
  route: 'DELETE /skills/:id',
  access: can.manage,
  subject: 'skill',
  input: z.strictObject({ id }),
  output: skillSchema,
  async handler(change, input) {
    const { db, companyId } = change;
    await lockCompany(change);
    const { name, status } = await readSkill(change, input.id);
    if (status !== 'active')
      throw new Refusal('conflict', `This version of ${name} is ${status}, not in use.`);
    await db.updateTable('skills').set({ status: 'retired' }).where('id', '=', input.id).execute();
    await db
      .deleteFrom('agentSkills')
      .where((row) => row.and({ companyId, name }))
      .execute();
    return readSkill(change, input.id);
  },
});

const assignSkills = defineCommand({
  name: 'skills.assign',
  summary: 'Set which of the approved skills an agent has',
  route: 'PUT /agents/:id/skills',
  access: can.manage,
  subject: (_result, input) => `agent:${input.id}`,
  input: z.strictObject({ id, names: z.array(skillName).max(ACTIVE_MAX) }),
  output: z.object({ names: z.array(z.string()) }),
  async handler(change, { id: agentId, names }) {
    await lockCompany(change);
    await readUnfiredAgent(change, agentId);
    for (const [index, name] of names.entries()) {
      if (!(await activeVersion(change, name)))
        throw invalidField(`names[${index}]`, `${name} is not one of this company's skills`);
    }
    await change.db.deleteFrom('agentSkills').where('agentId', '=', agentId).execute();
    await giveSkills(change, [agentId], names);
    change.touch('skill');
    return { names: [...new Set(names)] };
  },
});

export const skillActions = [listSkills, getSkill, readSkillFile, removeSkill, assignSkills];
