import { z } from 'zod';
import { defineCommand, defineQuery } from '#core/actions/action.ts';
import { actorRefSchema } from '#core/actions/actor.ts';
import { cashInput, name, time } from '#core/actions/fields.ts';
import { notFound } from '#core/actions/lookup.ts';
import { pageOf, pagingByNumber } from '#core/actions/paging.ts';
import { can } from '#core/actions/permissions.ts';
import { lockDesk } from '../desks/desk.ts';
import { canOnDesk } from '../permissions.ts';
import { fundStrategy } from './capital.ts';
import { strategyName } from './manifest.ts';
import { readEnrolled, withdrawCapital } from './roster.ts';
import { paramsSchema, showStrategies, showStrategy, strategySchema } from './view.ts';

export const listStrategies = defineQuery({
  name: 'strategies.list',
  summary: "List the desk's strategies, those in shadow too",
  route: 'GET /strategies',
  access: can.read,
  input: z.strictObject(pagingByNumber),
  output: pageOf(strategySchema),
  handler: (company, page) => showStrategies(company, page),
});

export const getStrategy = defineQuery({
  name: 'strategies.get',
  summary: 'Read one strategy',
  route: 'GET /strategies/:name',
  access: can.read,
  input: z.strictObject({ name: strategyName }),
  output: strategySchema,
  handler: (company, input) => showStrategy(company, input.name),
});

export const getStrategyVersion = defineQuery({
  name: 'strategies.getVersion',
  summary:
    'Read the source and parameters behind a forecast. They are kept when a strategy changes or is removed',
  route: 'GET /strategies/:name/versions/:version',
  access: can.read,
  input: z.strictObject({ name: strategyName, version: name }),
  output: z
    .object({
      name: z.string(),
      version: z.string(),
      source: z.string().nullable().describe('Null for a built-in strategy.'),
      params: paramsSchema,
      author: actorRefSchema,
      createdAt: time,
    })
    .meta({ id: 'StrategyVersion' }),
  handler: ({ db, companyId }, input) =>
    db
      .selectFrom('strategyVersions')
      .selectAll()
      .where((row) => row.and({ companyId, ...input }))
      .executeTakeFirstOrThrow(notFound('version of this strategy')),
});

export const giveCapital = defineCommand({
  name: 'strategies.setCapital',
  summary: 'Set the most that a strategy may have at risk. Zero sends it back to shadow',
  route: 'PUT /strategies/:name/capital',
  access: canOnDesk.giveCapital,
  subject: (strategy) => `strategy:${strategy.name}`,
  input: z.strictObject({
    name: strategyName,
    capital: cashInput,
    version: name
      .optional()
      .describe('The version that you looked at. If there is a newer one, you get 409.'),
  }),
  output: strategySchema,
  async handler(change, input) {
    await lockDesk(change);
    await fundStrategy(change, input);
    return showStrategy(change, input.name);
  },
});

export const removeStrategy = defineCommand({
  name: 'strategies.remove',
  summary: 'Stop running a strategy. Its positions, forecasts and versions stay',
  route: 'DELETE /strategies/:name',
  access: canOnDesk.writeStrategies,
  subject: (_result, input) => `strategy:${input.name}`,
  input: z.strictObject({ name: strategyName }),
  output: z.object({}),
  async handler(change, input) {
    await lockDesk(change);
    await readEnrolled(change, input.name);
    await withdrawCapital(change, input.name, 'It was removed.');
    await change.db
      .updateTable('strategies')
      .set({ removed: true })
      .where((row) => row.and({ companyId: change.companyId, name: input.name }))
      .execute();
    return {};
  },
});
