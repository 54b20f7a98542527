import { z } from 'zod';
import { defineQuery } from '../actions/action.ts';
import { id } from '../actions/fields.ts';
import { notFound, type InCompany } from '../actions/lookup.ts';
import { pageOf, paging, pagingByNumber, readPage } from '../actions/paging.ts';
import { can } from '../actions/permissions.ts';
import { logLineSchema, runSchema } from './run.ts';

function readRun({ db, companyId }: InCompany, run: { id: string }): Promise<z.output<typeof runSchema>> {
  return db
    .selectFrom('runs')
    .selectAll()
    .where((row) => row.and({ companyId, id: run.id }))
    .executeTakeFirstOrThrow(notFound('run'));
}

export const runActions = [
  defineQuery({
    name: 'runs.list',
    summary: "List the agents' runs",
    route: 'GET /runs',
    access: can.read,
    input: z.strictObject({ ...paging, agentId: id.optional(), status: runSchema.shape.status.optional() }),
    output: pageOf(runSchema),
    handler: ({ db, companyId }, { agentId, status, ...page }) =>
      readPage(
        db
          .selectFrom('runs')
          .selectAll()
          .where((row) => row.and({ companyId, agentId, status })),
        page,
      ),
  }),
  defineQuery({
    name: 'runs.get',
    summary: 'Read one run, with why it woke',
    route: 'GET /runs/:id',
    access: can.read,
    input: z.strictObject({ id }),
    output: runSchema,
    handler: readRun,
  }),
  defineQuery({
    name: 'runs.readLog',
    summary: "Read a run's log, last line first",
    route: 'GET /runs/:id/log',
    access: can.read,
    input: z.strictObject({ id, ...pagingByNumber }),
    output: pageOf(logLineSchema),
    async handler(context, input) {
      await readRun(context, input);
      return readPage(
        context.db.selectFrom('runLogLines').selectAll().where('runId', '=', input.id),
        input,
        'line',
      );
    },
  }),
];
