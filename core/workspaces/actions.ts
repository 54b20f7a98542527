import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineHandoff, defineQuery } from '../actions/action.ts';
import { makeChange } from '../actions/change.ts';
import { id, text, time } from '../actions/fields.ts';
import { can } from '../actions/permissions.ts';
import { changesSchema } from './changes.ts';
import { listFolder, listingSchema, readWorkFile } from './files.ts';
import { findTicket } from './find-ticket.ts';
import { hasFiles, removeFolder, ticketFolder, workFolder } from './folders.ts';
import { inTurn, isHeld, turnOf } from './holds.ts';
import { repositorySchema } from './repository-actions.ts';
import { branchOf, repositoryFor } from './repository.ts';

const workspaceSchema = z
  .object({
    repository: repositorySchema.nullable().describe('What its branch came from, or will come from.'),
    hasOwnRepository: z.boolean().describe('It is set on this ticket, and not above it.'),
    branch: z
      .object({
        name: z.string(),
        base: z.string(),
        head: z.string(),
        savedAt: time.nullable(),
        changes: changesSchema.nullable().describe('From `base` to `head`. Null while they are the same.'),
        problem: z.string().nullable().describe('Why `head` is not all of the work.'),
      })
      .nullable(),
    hasFiles: z.boolean().describe('On the machine that answers.'),
  })
  .meta({ id: 'Workspace' });

const download = z.object({ name: z.string(), base64: z.string() }).meta({ id: 'Download' });

const oneTicket = z.strictObject({ id });
const place = text(4_000).refine(
  (given) => given === '' || given.split('/').every((step) => !['', '.', '..'].includes(step)),
  'must be a path inside the workspace, such as "src/main.ts"',
);

export const workspaceActions = [
  defineQuery({
    name: 'workspaces.get',
    summary: "A ticket's repository, branch and changes",
    route: 'GET /tickets/:id/workspace',
    access: can.read,
    input: oneTicket,
    output: workspaceSchema,
    async handler(context, input) {
      const { core, db } = context;
      const ticket = await findTicket(context, input.id);
      const [set, branch, isFilled] = await Promise.all([
        repositoryFor(db, ticket),
        db
          .selectFrom('ticketBranches')
          .select(['source', 'base', 'head', 'savedAt', 'changes', 'problem'])
          .where('ticketId', '=', input.id)
          .executeTakeFirst(),
        hasFiles(workFolder(core.dataDir, ticket)),
      ]);
      return {
        repository: branch?.source ?? (isFilled ? null : (set?.source ?? null)),
        hasOwnRepository: set?.subjectId === input.id,
        branch: branch ? { ...branch, name: branchOf(input.id) } : null,
        hasFiles: isFilled,
      };
    },
  }),
  defineQuery({
    name: 'workspaces.listFiles',
    summary: "List a folder of a ticket's workspace",
    route: 'GET /tickets/:id/workspace/files',
    access: can.read,
    input: oneTicket.extend({ path: place.default('') }),
    output: listingSchema,
    handler: async (context, input) =>
      listFolder(workFolder(context.core.dataDir, await findTicket(context, input.id)), input.path),
  }),
  defineQuery({
    name: 'workspaces.readFile',
    summary: "Read a file of a ticket's workspace",
    route: 'GET /tickets/:id/workspace/file',
    access: can.read,
    input: oneTicket.extend({ path: place }),
    output: download,
    async handler(context, input) {
      const root = workFolder(context.core.dataDir, await findTicket(context, input.id));
      const content = await readWorkFile(root, input.path);
      return { name: input.path.split('/').at(-1)!, base64: content.toString('base64') };
    },
  }),
  defineQuery({
    name: 'workspaces.bundle',
    summary: "A ticket's commits, as a bundle for `git fetch`",
    route: 'GET /tickets/:id/workspace/bundle',
    access: can.read,
    input: oneTicket,
    output: download,
    async handler(context, input) {
      const saved = await context.db
        .selectFrom('ticketBranches')
        .select('bundle')
        .where('ticketId', '=', (await findTicket(context, input.id)).ticketId)
        .executeTakeFirst();
      if (!saved?.bundle) throw new Refusal('not_found', 'This ticket has no commits.');
      return { name: `${input.id}.bundle`, base64: saved.bundle.toString('base64') };
    },
  }),
  defineHandoff({
    name: 'workspaces.discard',
    summary: "Erase a ticket's files and branch, so that its next run starts afresh",
    route: 'DELETE /tickets/:id/workspace',
    access: can.manage,
    input: oneTicket,
    output: oneTicket,
    async handler(context, input) {
      const { core, companyId, actor } = context;
      const folder = ticketFolder(core.dataDir, await findTicket(context, input.id));
      await inTurn(turnOf(folder), async () => {
        await makeChange(core, companyId, actor, async (change) => {
          const running = await change.db
            .selectFrom('runs')
            .select('id')
            .where((row) => row.and({ ticketId: input.id, status: 'running' }))
            .execute();
          if (running.length > 0 || isHeld(folder))
            throw new Refusal(
              'conflict',
              'This workspace is in use. Pause its agent, or wait for the run to end.',
            );
          const erased = await change.db
            .deleteFrom('ticketBranches')
            .where('ticketId', '=', input.id)
            .returning('head')
            .executeTakeFirst();
          change.record('workspaces.discard', { subject: `ticket:${input.id}`, data: erased });
        });
        await removeFolder(folder);
      });
      core.live.publish(companyId, ['workspace']);
      return input;
    },
  }),
];
