import type { Selectable } from 'kysely';
import { z } from 'zod';
import type { Tables } from '#base/database/database.ts';
import { systemActor } from '#core/actions/actor.ts';
import type { Change } from '#core/actions/change.ts';
import { requiredText } from '#core/actions/fields.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { putSecret, readSecret } from '#core/secrets/secrets.ts';
import { devigMethods } from '#strategies/sportsbooks/devig.ts';
import { readDesk } from '../desks/desk.ts';
import { readVenues, settingsFields } from '../venues/venue.ts';

export const ODDS_KEY_NAME = 'Odds API key';
export const oddsReader = systemActor('Odds reader');

const providerKeys = (example: string, countMax: number): z.ZodArray<z.ZodString> =>
  z
    .array(z.string().regex(/^[a-z0-9_]{1,80}$/, `must be one of The Odds API's keys, such as ${example}`))
    .max(countMax)
    .refine((all) => new Set(all).size === all.length, 'must not name one twice');

export const sourceFields = {
  endpoint: requiredText(500)
    .refine(
      (given) => given !== 'demo' && settingsFields.endpoint.safeParse(given).success,
      'must be production, an https URL or an http URL on this machine',
    )
    .refine(
      (given) => !/(^|\.)the-odds-api\.com\.?$/.test(URL.parse(given)?.hostname ?? ''),
      "is the provider's own address: say production",
    )
    .describe('`production` or a URL, which only the operator may set.'),
  sports: providerKeys('basketball_nba', 20),
  bookmakers: providerKeys('pinnacle', 40).min(1).describe('Each ten cost a credit.'),
  method: z.enum(devigMethods).describe("How a bookmaker's margin is taken out."),
  monthlyCredits: z.int().min(0).max(100_000_000).describe('The most to spend in a calendar month, in UTC.'),
  everyMinutes: z.int().min(1).max(10_080).describe('The least time between two readings.'),
  maxAgeMinutes: z.int().min(1).max(1_440).describe('How long a reading is used.'),
};

export type SourceSettings = z.output<z.ZodObject<typeof sourceFields>>;
export type OddsSource = Selectable<Tables['oddsSources']>;

export const defaultSettings: SourceSettings = {
  endpoint: 'production',
  sports: ['americanfootball_nfl', 'basketball_nba', 'baseball_mlb', 'icehockey_nhl'],
  bookmakers: ['pinnacle', 'draftkings', 'fanduel', 'betmgm', 'betrivers', 'betonlineag', 'lowvig', 'bovada'],
  method: 'shin',
  monthlyCredits: 500,
  everyMinutes: 5,
  maxAgeMinutes: 30,
};

export function readSource({ db, companyId }: InCompany): Promise<OddsSource | undefined> {
  return db.selectFrom('oddsSources').selectAll().where('companyId', '=', companyId).executeTakeFirst();
}

/** Makes the row if there is none. All changes to a desk's credits, games and consensus take turns on it. */
export function lockSource({ db, companyId }: InCompany): Promise<OddsSource> {
  return db
    .insertInto('oddsSources')
    .values({ companyId, ...defaultSettings })
    .onConflict((key) =>
      key.column('companyId').doUpdateSet((row) => ({ method: row.ref('oddsSources.method') })),
    )
    .returningAll()
    .executeTakeFirstOrThrow();
}

export async function updateSource(
  { db, companyId }: InCompany,
  changes: Partial<OddsSource>,
): Promise<void> {
  await db.updateTable('oddsSources').set(changes).where('companyId', '=', companyId).execute();
}

/** Has the poller list the games again at once. It does not bring a paid reading forward. */
export const afresh = {
  dueAt: new Date(0),
  listedAt: new Date(0),
  planCreditsLeft: null,
  listingProblem: null,
  readingProblem: null,
};

/** Why this desk may not call this address. */
export async function whyBarred(company: InCompany, endpoint: string): Promise<string | undefined> {
  if ((await readDesk(company)).mode === 'replay')
    return 'A replay reads no odds. Start a paper desk for that.';
  const inUse = (await readVenues(company)).filter(({ use }) => use !== 'off');
  const followsRealMarkets = inUse.some((venue) => !venue.simulated || venue.endpoint === 'demo');
  return endpoint === 'production' && !followsRealMarkets
    ? 'This desk follows no real venue, so it does not call The Odds API.'
    : undefined;
}

/** Gives a new desk the settings and key of the one that it is made from. */
export async function carryOverSportsbooks(change: Change, fromCompanyId: string): Promise<void> {
  const from = change.within(fromCompanyId);
  const source = await readSource(from);
  if (!source) return;
  await change.db
    .insertInto('oddsSources')
    .values({ ...source, ...afresh, readAt: new Date(0), companyId: change.companyId })
    .execute();
  const key = await readSecret(from, ODDS_KEY_NAME);
  if (key) await putSecret(change, ODDS_KEY_NAME, key);
}
