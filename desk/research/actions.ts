import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineHandoff, defineQuery } from '#core/actions/action.ts';
import { accessLevelOf, requireLevel } from '#core/actions/authorize.ts';
import { makeChange } from '#core/actions/change.ts';
import { id } from '#core/actions/fields.ts';
import { notFound } from '#core/actions/lookup.ts';
import { mapPage, pageOf, paging, readPage } from '#core/actions/paging.ts';
import { can } from '#core/actions/permissions.ts';
import { invalidField } from '#core/actions/validate.ts';
import { putSecret, removeSecret } from '#core/secrets/secrets.ts';
import { readDesk } from '../desks/desk.ts';
import {
  address,
  canResearch,
  checkAddress,
  checkOperator,
  FEEDS_MAX,
  feedSchema,
  insertFeed,
  lockResearch,
  newFeedSchema,
  readFeeds,
  SEARCH_KEY,
  SEARCH_NAME,
  SEARCH_URL,
  searchSettingsSchema,
} from './feed.ts';
import { restBetweenSearches } from './pace.ts';
import { viewerOfFeeds } from './waiting.ts';

const ownNetwork = z
  .boolean()
  .default(false)
  .describe("Allows a private address. Only the instance's operator may.");

export const listFeeds = defineQuery({
  name: 'feeds.list',
  summary: "List the desk's news feeds and its news search, with their health",
  route: 'GET /feeds',
  access: can.read,
  input: z.strictObject(paging),
  output: pageOf(feedSchema),
  async handler(context, page) {
    const feeds = context.db.selectFrom('feeds').selectAll().where('companyId', '=', context.companyId);
    return mapPage(await readPage(feeds, page), await viewerOfFeeds(context));
  },
});

export const addFeed = defineCommand({
  name: 'feeds.add',
  summary: 'Add an RSS, Atom, RDF or JSON feed for Research to read',
  route: 'POST /feeds',
  creates: true,
  access: canResearch.choose,
  subject: 'feed',
  input: newFeedSchema.extend({ ownNetwork }),
  output: feedSchema,
  async handler(change, feed) {
    if (feed.ownNetwork) checkOperator(change.actor, 'ownNetwork');
    checkAddress('url', feed.url, feed.ownNetwork);
    await readDesk(change);
    await lockResearch(change);
    if ((await readFeeds(change)).filter(({ search }) => !search).length >= FEEDS_MAX)
      throw new Refusal('conflict', `A desk has at most ${FEEDS_MAX} feeds. Remove one first.`);
    return (await viewerOfFeeds(change))(await insertFeed(change, feed));
  },
});

export const removeFeed = defineCommand({
  name: 'feeds.remove',
  summary: 'Remove a feed, or the news search with its key. The items that it brought stay',
  route: 'DELETE /feeds/:id',
  access: canResearch.choose,
  subject: 'feed',
  input: z.strictObject({ id }),
  output: z.object({ id }),
  async handler(change, feed) {
    const { db, companyId } = change;
    await lockResearch(change);
    const { search } = await db
      .deleteFrom('feeds')
      .where((row) => row.and({ companyId, id: feed.id }))
      .returning('search')
      .executeTakeFirstOrThrow(notFound('feed'));
    if (search) {
      requireLevel(await accessLevelOf(change, change.actor.id), can.manage);
      await removeSecret(change, SEARCH_KEY);
    }
    return feed;
  },
});

// Not a command, whose input would be audited.
export const setSearch = defineHandoff({
  name: 'feeds.setSearch',
  summary: 'Set up the news search. Its key is encrypted, and can never be read back',
  route: 'PUT /news-search',
  access: can.manage,
  input: searchSettingsSchema.extend({
    key: z
      .string()
      .trim()
      .regex(/^[!-~]{8,200}$/, 'must be 8 to 200 letters, digits or signs, with no space')
      .optional()
      .describe('Left out, the stored one is kept.'),
    url: address
      .default(SEARCH_URL)
      .describe("Another service that answers as NewsAPI does. Only the instance's operator may give one."),
    ownNetwork,
  }),
  output: feedSchema,
  handler: ({ core, companyId, actor }, { key, url, ownNetwork, ...search }) =>
    makeChange(core, companyId, actor, async (change) => {
      await readDesk(change);
      await lockResearch(change);
      const stored = (await readFeeds(change)).find((feed) => feed.search);
      const moves = url !== stored?.url || ownNetwork !== stored.ownNetwork;
      if (moves && (ownNetwork || url !== SEARCH_URL))
        checkOperator(actor, ownNetwork ? 'ownNetwork' : 'url');
      checkAddress('url', url, ownNetwork);
      // A key is for the address that it was given for.
      if (moves && key === undefined) throw invalidField('key', 'is required');
      if (key !== undefined) await putSecret(change, SEARCH_KEY, { label: new URL(url).host, value: key });

      const { id } = stored ?? (await insertFeed(change, { name: SEARCH_NAME, url, ownNetwork, search }));
      // A new key starts afresh. Otherwise the wait since the last request is measured by the new budget.
      const nextAt =
        key === undefined && stored?.triedAt
          ? new Date(stored.triedAt.getTime() + restBetweenSearches(search))
          : new Date();
      const feed = await change.db
        .updateTable('feeds')
        .set({ url, ownNetwork, search: JSON.stringify(search) })
        .$if(key !== undefined || stored?.failures === 0, (update) =>
          update.set({ nextAt, heldUntil: nextAt, failures: 0, problem: null }),
        )
        .where('id', '=', id)
        .returningAll()
        .executeTakeFirstOrThrow();
      change.record('feeds.setSearch', {
        subject: `feed:${id}`,
        data: { ...search, url, ownNetwork, newKey: key !== undefined },
      });
      return (await viewerOfFeeds(change))(feed);
    }),
});
