import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineHandoff, defineQuery, type Context } from '../actions/action.ts';
import type { PersonActor } from '../actions/actor.ts';
import { makeChange, type Change } from '../actions/change.ts';
import { id, requiredText } from '../actions/fields.ts';
import type { InCompany } from '../actions/lookup.ts';
import { can } from '../actions/permissions.ts';
import { findTicket } from './find-ticket.ts';
import { hasFiles, workFolder } from './folders.ts';
import { checkSource } from './repository.ts';

export const repositorySchema = z
  .object({
    url: z.string(),
    branch: z.string().nullable().describe("Where tickets start from. Null for the repository's default."),
  })
  .meta({ id: 'Repository' });

const setting = z.object({ repository: repositorySchema.nullable() });
const branch = z
  .string()
  .max(200)
  .regex(/^(?!.*\.\.)[\p{L}\p{N}_][\p{L}\p{N}_./+@#-]*$/u, 'must be the name of a branch, such as "main"');

const given = z.strictObject({
  url: requiredText(2_000).describe("An https address or, from the operator, a folder's full path."),
  branch: branch.nullable().default(null),
});

async function checkUnstarted(company: InCompany, dataDir: string, ticket: string): Promise<void> {
  const { db, companyId } = company;
  await findTicket(company, ticket);
  const branches = await db
    .selectFrom('ticketBranches')
    .select('head')
    .where('ticketId', '=', ticket)
    .execute();
  if (branches.length === 0 && !(await hasFiles(workFolder(dataDir, { companyId, ticketId: ticket }))))
    return;
  throw new Refusal(
    'conflict',
    'Work on this ticket has begun. Discard its workspace to give it a repository.',
  );
}

async function setRepository(
  { core, companyId, actor }: Context<PersonActor>,
  repository: z.output<typeof given>,
  ticketId?: string,
): Promise<z.output<typeof setting>> {
  const source = { ...repository, ownNetwork: actor.operator };
  await checkSource(core.dataDir, source);
  await makeChange(core, companyId, actor, async (change) => {
    const stored = { source: JSON.stringify(source) };
    await change.db
      .insertInto('repositories')
      .values({ companyId, ticketId, ...stored })
      .onConflict((key) => key.column('subjectId').doUpdateSet(stored))
      .execute();
    const subject = ticketId ? `ticket:${ticketId}` : `company:${companyId}`;
    change.record('repositories.set', { subject, data: repository });
    change.touch('workspace');
  });
  return { repository };
}

function removeRepository(change: Change, subjectId: string): Promise<{ id: string }> {
  change.touch('workspace');
  return change.db
    .deleteFrom('repositories')
    .where((row) => row.and({ companyId: change.companyId, subjectId }))
    .returning('subjectId as id')
    .executeTakeFirstOrThrow(() => new Refusal('not_found', 'No repository is set there.'));
}

export const repositoryActions = [
  defineQuery({
    name: 'repositories.get',
    summary: "The git repository that the company's tickets start from",
    route: 'GET /repository',
    access: can.read,
    input: z.strictObject({}),
    output: setting,
    async handler({ db, companyId }) {
      const found = await db
        .selectFrom('repositories')
        .select('source')
        .where('subjectId', '=', companyId)
        .executeTakeFirst();
      return { repository: found?.source ?? null };
    },
  }),
  defineHandoff({
    name: 'repositories.set',
    summary: "Set the git repository that the company's tickets start from",
    route: 'PUT /repository',
    access: can.manage,
    input: given,
    output: setting,
    handler: setRepository,
  }),
  defineCommand({
    name: 'repositories.remove',
    summary: "Remove the company's repository. Tickets that have a branch keep it",
    route: 'DELETE /repository',
    access: can.manage,
    subject: 'company',
    input: z.strictObject({}),
    output: z.object({ id }),
    handler: (change) => removeRepository(change, change.companyId),
  }),
  defineHandoff({
    name: 'repositories.setForTicket',
    summary: 'Set the git repository of one ticket and its sub-tickets',
    route: 'PUT /tickets/:id/repository',
    access: can.manage,
    input: given.extend({ id }),
    output: setting,
    async handler(context, { id: ticketId, ...repository }) {
      await checkUnstarted(context, context.core.dataDir, ticketId);
      return setRepository(context, repository, ticketId);
    },
  }),
  defineCommand({
    name: 'repositories.removeForTicket',
    summary: "Remove a ticket's own repository. Tickets that have a branch keep it",
    route: 'DELETE /tickets/:id/repository',
    access: can.manage,
    subject: 'ticket',
    input: z.strictObject({ id }),
    output: z.object({ id }),
    handler: async (change, ticket) =>
      removeRepository(change, (await findTicket(change, ticket.id)).ticketId),
  }),
];
