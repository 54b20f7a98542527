import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineHandoff, defineQuery } from '#core/actions/action.ts';
import { makeChange } from '#core/actions/change.ts';
import { time } from '#core/actions/fields.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { can } from '#core/actions/permissions.ts';
import { putSecret, removeSecret } from '#core/secrets/secrets.ts';
import { readDesk } from '../desks/desk.ts';
import { creditsThisMonth, nextReadingAtMs, whyUnaffordable } from './credits.ts';
import { forgetOld } from './games.ts';
import { publishConsensus } from './publish.ts';
import { priceOfAll, queriesFor, Round } from './round.ts';
import { afresh, defaultSettings, lockSource, ODDS_KEY_NAME, readSource } from './source.ts';
import { sourceFields, updateSource, whyBarred } from './source.ts';

const READING_NOW_MS_MAX = 25_000;

const subject = 'odds:source';

const sourceSchema = z
  .object({
    ...sourceFields,
    key: z
      .object({ label: z.string(), updatedAt: time })
      .nullable()
      .describe('The key itself is never given back.'),
    credits: z.object({
      used: z.int().describe('This month.'),
      estimated: z.int().describe('The part of `used` that is counted in full because no cost was reported.'),
      perReading: z.int().describe('For the markets that are matched now.'),
      leftOnPlan: z.int().nullable().describe('As the provider last said.'),
    }),
    nextReadingAt: time.nullable(),
    problem: z.string().nullable().describe('Why odds are not being read.'),
  })
  .meta({ id: 'OddsSource' });

async function show(company: InCompany): Promise<z.output<typeof sourceSchema>> {
  const { db, companyId } = company;
  const source = (await readSource(company)) ?? {
    ...defaultSettings,
    ...afresh,
    companyId,
    readAt: new Date(0),
  };
  const barred = await whyBarred(company, source.endpoint);
  const key = await db
    .selectFrom('secrets')
    .select(['label', 'updatedAt'])
    .where((row) => row.and({ companyId, name: ODDS_KEY_NAME }))
    .executeTakeFirst();
  const { used, estimated } = await creditsThisMonth(company);
  const price = priceOfAll(await queriesFor(company, source));
  const refusal =
    barred ?? (price > 0 || used > source.monthlyCredits ? whyUnaffordable(source, used, price) : undefined);
  const nowMs = Date.now();
  const isReading = key !== undefined && price > 0 && refusal === undefined;
  return {
    ...source,
    key: key ?? null,
    credits: { used, estimated, perReading: price, leftOnPlan: source.planCreditsLeft },
    nextReadingAt: isReading
      ? new Date(Math.max(nowMs, nextReadingAtMs(source, { used, price, nowMs })))
      : null,
    problem: refusal ?? source.listingProblem ?? source.readingProblem,
  };
}

async function refuseOnReplay(company: InCompany): Promise<void> {
  if ((await readDesk(company)).mode === 'replay')
    throw new Refusal('conflict', 'A replay reads no odds. Start a paper desk for that.');
}

const getSource = defineQuery({
  name: 'sportsbooks.get',
  summary: 'Read the settings for sportsbook odds, and the credits that reading them has used',
  route: 'GET /sportsbooks',
  access: can.read,
  input: z.strictObject({}),
  output: sourceSchema,
  handler: show,
});

const changeSource = defineCommand({
  name: 'sportsbooks.update',
  summary: 'Change the sports, bookmakers, method, budget or address for sportsbook odds',
  route: 'PATCH /sportsbooks',
  access: can.manage,
  subject: () => subject,
  input: z.strictObject(sourceFields).partial(),
  output: sourceSchema,
  async handler(change, changes) {
    await refuseOnReplay(change);
    const stored = await lockSource(change);
    const wanted = { ...stored, ...changes };
    if (wanted.endpoint !== stored.endpoint) {
      // The server makes the requests, so an address of one's own choosing reaches whatever the server can.
      if (wanted.endpoint !== 'production' && !change.actor.operator)
        throw new Refusal('forbidden', "endpoint: only the instance's operator may give a URL");
      // The key was given for the old address, and its games mean nothing at the new one.
      await removeSecret(change, ODDS_KEY_NAME);
      await forgetOld(change, []);
    }
    await updateSource(change, { ...changes, ...afresh });
    await forgetOld(change, wanted.sports);
    await publishConsensus(change, wanted);
    return show(change);
  },
});

// Not a command, whose input would be audited.
const setKey = defineHandoff({
  name: 'sportsbooks.setKey',
  summary: 'Store or rotate the key for The Odds API. It is encrypted, and can never be read back',
  route: 'PUT /sportsbooks/key',
  access: can.manage,
  input: z.strictObject({
    key: z.string().regex(/^\s*[\w-]{16,200}\s*$/, 'must be the key alone: 16 to 200 letters and digits'),
  }),
  output: sourceSchema,
  async handler(context, { key }) {
    const value = key.trim();
    const label = `Key …${value.slice(-4)}`;
    await makeChange(context.core, context.companyId, context.actor, async (change) => {
      await refuseOnReplay(change);
      await lockSource(change);
      await putSecret(change, ODDS_KEY_NAME, { label, value });
      await updateSource(change, afresh);
      change.record('sportsbooks.setKey', { subject, data: { label } });
    });
    return show(context);
  },
});

const removeKey = defineCommand({
  name: 'sportsbooks.removeKey',
  summary: 'Erase the key for The Odds API, which stops all calls to it',
  route: 'DELETE /sportsbooks/key',
  access: can.manage,
  subject: () => subject,
  input: z.strictObject({}),
  output: sourceSchema,
  async handler(change) {
    await refuseOnReplay(change);
    await lockSource(change);
    await removeSecret(change, ODDS_KEY_NAME);
    await updateSource(change, afresh);
    return show(change);
  },
});

const readNow = defineHandoff({
  name: 'sportsbooks.readNow',
  summary: 'List the games and read their odds now, ahead of the pace but within the budget',
  route: 'POST /sportsbooks/readings',
  access: can.steerAgents,
  input: z.strictObject({}),
  output: sourceSchema,
  async handler(context) {
    const { core, companyId, actor } = context;
    const { endpoint, key } = await show(context);
    const refusal =
      (await whyBarred(context, endpoint)) ?? (key ? undefined : 'Add a key for The Odds API first.');
    if (refusal) throw new Refusal('conflict', refusal);
    await makeChange(core, companyId, actor, async (change) =>
      change.record('sportsbooks.readNow', { subject }),
    );
    await new Round(core, companyId, AbortSignal.timeout(READING_NOW_MS_MAX)).run({ now: true });
    return show(context);
  },
});

export const sourceActions = [getSource, changeSource, setKey, removeKey, readNow];
