import { sql } from 'kysely';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { actorRefSchema } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import { id, longText, requiredText, time } from '../actions/fields.ts';
import type { InCompany } from '../actions/lookup.ts';
import { pageOf, pagingByNumber, readPage, type Page } from '../actions/paging.ts';
import { can } from '../actions/permissions.ts';
import { invalidField } from '../actions/validate.ts';
import { readAgent, readUnfiredAgent, updateAgent } from '../agents/staff.ts';
import { lockAsCaller, requireInLine } from './org-chart.ts';
import { recordVersion } from './versions.ts';

export const DAILY_REVISIONS_MAX = 10;
/** What a briefing holds whole, so that an agent never rewrites a document of which it was shown only a part. */
const AGENT_TEXT_LENGTH_MAX = 11_000;

const versionSchema = z
  .object({ version: z.int(), text: z.string(), reason: z.string(), author: actorRefSchema, createdAt: time })
  .meta({ id: 'DocumentVersion' });

const revisionSchema = z.strictObject({
  text: longText.describe('The whole document.'),
  reason: requiredText(2_000),
  replaces: z.int().min(0).optional().describe('Refuses the change unless this is the newest version.'),
});

const newestSchema = z.object({ version: z.int() });

function listVersions(
  { db, companyId }: InCompany,
  subjectId: string,
  page: { limit: number; cursor?: string | undefined },
): Promise<Page<z.output<typeof versionSchema>>> {
  const versions = db
    .selectFrom('documentVersions')
    .select(['version', 'text', 'reason', 'author', 'createdAt'])
    .where((row) => row.and({ companyId, subjectId }));
  return readPage(versions, page, 'version');
}

function historyOf({ db, actor }: Change, subjectId: string): Promise<{ version: number; ownToday: number }> {
  const isOwnToday = sql`author ->> 'id' = ${actor.id} and created_at > now() - interval '24 hours'`;
  return db
    .selectFrom('documentVersions')
    .select(sql<number>`coalesce(max(version), 0)`.as('version'))
    .select(sql<number>`count(*) filter (where ${isOwnToday})`.as('ownToday'))
    .where('subjectId', '=', subjectId)
    .executeTakeFirstOrThrow();
}

async function revise(
  change: Change,
  subjectId: string,
  before: string,
  { text, replaces }: z.output<typeof revisionSchema>,
  save: () => Promise<void>,
): Promise<z.output<typeof newestSchema>> {
  const { version, ownToday } = await historyOf(change, subjectId);
  if (replaces !== undefined && replaces !== version) {
    throw new Refusal('conflict', `It has been changed meanwhile, and is now at version ${version}.`);
  }
  if (text === before) throw invalidField('text', 'is what it says already');
  if (change.actor.kind === 'agent') {
    if (text.trim() === '') throw invalidField('text', 'must not be blank');
    if (text.length > AGENT_TEXT_LENGTH_MAX) {
      throw invalidField('text', `must be at most ${AGENT_TEXT_LENGTH_MAX} characters`);
    }
    if (before.length > AGENT_TEXT_LENGTH_MAX) {
      throw new Refusal(
        'conflict',
        `Only a person may revise a document of over ${AGENT_TEXT_LENGTH_MAX} characters.`,
      );
    }
    if (ownToday >= DAILY_REVISIONS_MAX) {
      throw new Refusal(
        'too_many',
        `An agent may revise a document ${DAILY_REVISIONS_MAX} times in 24 hours.`,
      );
    }
  }
  await save();
  return { version: version + 1 };
}

export const documentActions = [
  defineQuery({
    name: 'agents.listJobVersions',
    summary: "List the versions of an agent's job description",
    route: 'GET /agents/:id/job-description/versions',
    access: can.read,
    input: z.strictObject({ id, ...pagingByNumber }),
    output: pageOf(versionSchema),
    handler: async (context, { id: agentId, ...page }) =>
      listVersions(context, (await readAgent(context, agentId)).id, page),
  }),
  defineCommand({
    name: 'agents.rewriteJob',
    summary: 'Rewrite the job description of an agent below you',
    route: 'PUT /agents/:id/job-description',
    access: can.leadStaff,
    tool: true,
    subject: (_result, agent) => `agent:${agent.id}`,
    input: revisionSchema.extend({ id }),
    output: newestSchema,
    async handler(change, { id: agentId, ...revision }) {
      await lockAsCaller(change);
      const agent = await readUnfiredAgent(change, agentId);
      await requireInLine(change, agent);
      return revise(change, agentId, agent.jobDescription, revision, () =>
        updateAgent(change, agentId, { jobDescription: revision.text }, revision),
      );
    },
  }),
  defineQuery({
    name: 'companies.listStrategyVersions',
    summary: 'List the versions of the strategy document',
    route: 'GET /strategy-document/versions',
    access: can.read,
    input: z.strictObject(pagingByNumber),
    output: pageOf(versionSchema),
    handler: (context, page) => listVersions(context, context.companyId, page),
  }),
  defineCommand({
    name: 'companies.reviseStrategy',
    summary: 'Revise the strategy document, which every agent reads',
    route: 'PUT /strategy-document',
    access: can.writeGoals,
    tool: true,
    subject: ({ companyId }) => `company:${companyId}`,
    input: revisionSchema,
    output: newestSchema.extend({ companyId: id }),
    async handler(change, revision) {
      const { db, companyId } = change;
      await lockAsCaller(change);
      const { strategy } = await db
        .selectFrom('companies')
        .select('strategy')
        .where('id', '=', companyId)
        .executeTakeFirstOrThrow();
      const { version } = await revise(change, companyId, strategy, revision, async () => {
        await db
          .updateTable('companies')
          .set({ strategy: revision.text })
          .where('id', '=', companyId)
          .execute();
        await recordVersion(change, companyId, revision.text, revision);
      });
      return { companyId, version };
    },
  }),
];
