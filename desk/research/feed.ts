import { sql, type Generated, type Selectable } from 'kysely';
import { z } from 'zod';
import type { NullableJson, Tables } from '#base/database/database.ts';
import { Refusal } from '#base/errors.ts';
import { problemWithUrl } from '#base/guarded-fetch/index.ts';
import { newId } from '#base/ids.ts';
import type { Change } from '#core/actions/change.ts';
import { id, name, requiredText, time } from '#core/actions/fields.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import type { Permission } from '#core/actions/permissions.ts';
import { invalidField } from '#core/actions/validate.ts';

export const FEEDS_MAX = 50;
export const SEARCH_KEY = 'news search key';
export const SEARCH_NAME = 'News search';
export const SEARCH_URL = 'https://newsapi.org/v2/everything';

export const canResearch = {
  // An agent that chose an address or a query could send out whatever it knows in one.
  choose: { name: 'feeds.choose', levels: ['owner', 'quant'], agents: 'never' },
  read: { name: 'feeds.read', levels: ['owner', 'trader', 'quant'], agents: 'by-role' },
} as const satisfies Record<string, Permission>;

declare module '#base/database/database.ts' {
  interface Tables {
    /** The news search is a feed too: the one with `search`. */
    feeds: {
      id: string;
      companyId: string;
      name: string;
      url: string;
      ownNetwork: boolean;
      search: NullableJson<SearchSettings>;
      /** Where the search has got to in its round of queries. */
      lastQuery: Generated<string>;
      etag: string | null;
      lastModified: string | null;
      /** The keys of the items that it last held. Null until it has been read. */
      seen: string[] | null;
      triedAt: Date | null;
      readAt: Date | null;
      nextAt: Generated<Date>;
      /** Until then not even a person may read it. */
      heldUntil: Generated<Date>;
      failures: Generated<number>;
      problem: string | null;
      added: Generated<number>;
    };
  }
}

export type StoredFeed = Selectable<Tables['feeds']>;

/** As people paste it: with no scheme, or with the `feed:` of a browser's subscribe link. */
function readAddress(given: string): string | undefined {
  const bare = given.trim().replace(/^feed:(\/\/)?/i, '');
  const url = URL.parse(/^[a-z][a-z+.-]*:(?!\d)/i.test(bare) ? bare : `https://${bare}`);
  if (url) url.hash = '';
  return url?.href;
}

export const address = requiredText(2_000)
  .refine((given) => readAddress(given) !== undefined, 'must be a web address')
  .overwrite((given) => readAddress(given) ?? given);

export const newFeedSchema = z.strictObject({
  url: address,
  name: name.optional().describe('Shown as the source of its items. Its host when left out.'),
});

export const searchSettingsSchema = z.strictObject({
  queries: z.array(requiredText(200)).max(20).default([]).describe("Searched for beside the desk's markets."),
  requestsPerDay: z.int().min(1).max(1_440).default(100),
});
export type SearchSettings = z.output<typeof searchSettingsSchema>;

export const feedSchema = z
  .object({
    id,
    name: z.string(),
    url: z.string(),
    ownNetwork: z.boolean().describe('The operator has allowed it a private address.'),
    search: z
      .object({ queries: z.array(z.string()), requestsPerDay: z.int() })
      .nullable()
      .describe('Set on the news search.'),
    waiting: z.string().nullable().describe('Why this desk does not read it.'),
    readAt: time.nullable().describe('When it was last read with success.'),
    added: z.int().describe('How many new items that brought.'),
    problem: z.string().nullable().describe('Why the last try failed.'),
    failures: z.int().describe('In a row.'),
    nextAt: time.describe('Research leaves it alone until then.'),
  })
  .meta({ id: 'Feed' });

/** Newest first. */
export function readFeeds({ db, companyId }: InCompany): Promise<StoredFeed[]> {
  return db
    .selectFrom('feeds')
    .selectAll()
    .where('companyId', '=', companyId)
    .orderBy('id', 'desc')
    .execute();
}

/** Makes changes to one company's feeds and news take turns. */
export async function lockResearch({ db, companyId }: Change): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtextextended(${`research:${companyId}`}, 0))`.execute(db);
}

export function checkAddress(field: string, url: string, ownNetwork: boolean): void {
  const problem = problemWithUrl(new URL(url), ownNetwork);
  if (problem === undefined) return;
  const couldBeAllowed = problemWithUrl(new URL(url), true) === undefined;
  throw invalidField(field, couldBeAllowed ? `${problem}, which only the operator can allow` : problem);
}

export function checkOperator(actor: { operator: boolean }, field: string): void {
  if (!actor.operator) throw new Refusal('forbidden', `${field}: only the instance's operator may set this`);
}

interface NewFeed extends z.output<typeof newFeedSchema> {
  readonly ownNetwork: boolean;
  readonly search?: SearchSettings | null;
}

export function insertFeed(
  { db, companyId }: Change,
  { url, name, ownNetwork, search }: NewFeed,
): Promise<StoredFeed> {
  return db
    .insertInto('feeds')
    .values({
      ...{ id: newId(), companyId, url, ownNetwork },
      name: name?.trim() ?? new URL(url).host.replace(/^www\./, ''),
      search: search ? JSON.stringify(search) : null,
    })
    .onConflict((conflict) => conflict.doNothing())
    .returningAll()
    .executeTakeFirstOrThrow(() => new Refusal('conflict', 'url: the desk already has this feed'));
}
