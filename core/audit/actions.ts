import { sql } from 'kysely';
import { z } from 'zod';
import { defineQuery, type Context } from '../actions/action.ts';
import { actorRefSchema } from '../actions/actor.ts';
import { id, text, time } from '../actions/fields.ts';
import { mapPage, pageOf, pagingByNumber, readPage, type Page } from '../actions/paging.ts';
import { can } from '../actions/permissions.ts';
import { readData } from './chain.ts';
import { chainReportSchema, verificationSchema, verifyAllChains, verifyChain } from './verify.ts';

const entrySchema = z
  .object({
    seq: z.int(),
    at: time,
    actor: actorRefSchema,
    action: z.string(),
    subject: z.string().describe('What it is about, as `kind:id`.'),
    cause: z.string().nullable().describe('What led to it, as `kind:id`.'),
    data: z.unknown(),
    hash: z.string(),
  })
  .meta({ id: 'AuditEntry' });

const filterSchema = z.strictObject({
  ...pagingByNumber,
  subject: text(300).optional(),
  actorKind: actorRefSchema.shape.kind.optional(),
  action: text(100).optional(),
  agentId: id.optional().describe('What this agent did, and what was done to it.'),
  runs: z
    .enum(['show', 'hide'])
    .default('show')
    .describe('Whether to include the start and end of each run.'),
});

async function listEntries(
  { db, companyId }: Context,
  { subject, actorKind, action, agentId, runs, ...page }: z.output<typeof filterSchema>,
): Promise<Page<z.output<typeof entrySchema>>> {
  const query = db
    .selectFrom('auditEntries')
    .selectAll()
    .where((row) => row.and({ chainId: companyId, subject, actorKind, action }))
    .$if(runs === 'hide', (all) => all.where('subject', 'not like', 'run:%'));
  const involving = (agent: string): typeof query => {
    // Two short walks of an index, where one condition with `or` would read all of the agent's entries.
    const older = query.where('seq', '<', Number(page.cursor ?? Number.MAX_SAFE_INTEGER));
    const latest = older
      .clearSelect()
      .select('seq')
      .orderBy('seq', 'desc')
      .limit(page.limit + 1);
    const [own, about] = [
      latest.where('actorId', '=', agent),
      latest.where('subject', '=', `agent:${agent}`),
    ];
    return query.where(sql<boolean>`seq = any(array${own} || array${about})`);
  };
  return mapPage(
    await readPage(agentId === undefined ? query : involving(agentId), page, 'seq'),
    (entry) => ({
      ...entry,
      actor: { kind: entry.actorKind, id: entry.actorId, name: entry.actorName },
      data: readData(entry.data),
      hash: entry.hash.toString('hex'),
    }),
  );
}

export const auditActions = [
  defineQuery({
    name: 'audit.list',
    summary: "Read the company's audit trail",
    route: 'GET /audit',
    access: can.read,
    input: filterSchema,
    output: pageOf(entrySchema),
    handler: listEntries,
  }),
  defineQuery({
    name: 'audit.verify',
    summary: "Check that the company's audit chain is whole",
    route: 'GET /audit/verification',
    access: can.read,
    input: z.strictObject({}),
    output: chainReportSchema,
    handler: ({ core, companyId }) => verifyChain(core, companyId),
  }),
  defineQuery({
    name: 'audit.listInstance',
    summary: "Read the instance's own audit trail: people, tokens, sign-ins and new companies",
    route: 'GET /audit',
    access: 'operator',
    input: filterSchema,
    output: pageOf(entrySchema),
    handler: listEntries,
  }),
  defineQuery({
    name: 'audit.verifyAll',
    summary: 'Check that every audit chain is whole',
    route: 'GET /audit/verification',
    access: 'operator',
    input: z.strictObject({}),
    output: verificationSchema,
    handler: ({ core }) => verifyAllChains(core),
  }),
];
