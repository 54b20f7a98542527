import { z } from 'zod';
import type { Change } from '#core/actions/change.ts';
import { invalidField } from '#core/actions/validate.ts';
import { readPart } from '#core/templates/read-part.ts';
import { bundledNames, loadBundled } from '#core/templates/sources.ts';
import type { TemplateSection } from '#core/templates/template.ts';
import {
  checkAddress,
  FEEDS_MAX,
  insertFeed,
  newFeedSchema,
  readFeeds,
  SEARCH_NAME,
  SEARCH_URL,
  searchSettingsSchema,
} from './feed.ts';

// A template may come from anyone, so it holds no key and cannot allow a private address.
const sectionSchema = z.strictObject({
  feeds: z.array(newFeedSchema).max(FEEDS_MAX).default([]),
  search: searchSettingsSchema.optional(),
});
type Feed = z.output<typeof newFeedSchema> & { search?: z.output<typeof searchSettingsSchema> };

/** These came with Vigil, so they need nobody's approval. */
async function bundledAddresses(): Promise<string[]> {
  const templates = await Promise.all((await bundledNames()).map(loadBundled));
  return templates.flatMap(({ research = {} }) => sectionSchema.parse(research).feeds.map(({ url }) => url));
}

async function addFeeds(change: Change, feeds: readonly Feed[]): Promise<void> {
  const had = await readFeeds(change);
  for (const feed of feeds.filter(({ url }) => !had.some((each) => each.url === url))) {
    const { id } = await insertFeed(change, { ...feed, ownNetwork: false });
    change.record('feeds.add', { subject: `feed:${id}`, data: feed });
  }
}

export const researchSection: TemplateSection = {
  name: 'research',
  schema: sectionSchema,
  async prepare(given) {
    const { feeds, search } = readPart(sectionSchema, given, ['research']);
    for (const [index, { url }] of feeds.entries()) {
      const field = `research.feeds[${index}].url`;
      checkAddress(field, url, false);
      if (feeds.findIndex((each) => each.url === url) < index) throw invalidField(field, 'is listed twice');
    }
    const bundled = await bundledAddresses();
    const { known = [], unknown = [] } = Object.groupBy(feeds, ({ url }) =>
      bundled.includes(url) ? 'known' : 'unknown',
    );
    const hold = {
      summary: 'Read news feeds that did not come with Vigil',
      shown: unknown.map(({ url }) => url).join('\n'),
      held: unknown,
    };
    return {
      facts: feeds.length > 0 ? [`News feeds: ${feeds.length}.`] : [],
      warnings: [],
      holds: unknown.length > 0 ? [hold] : [],
      apply: (change) =>
        addFeeds(change, [...known, ...(search ? [{ name: SEARCH_NAME, url: SEARCH_URL, search }] : [])]),
    };
  },
  release: (change, held) => addFeeds(change, held as Feed[]),
  async export(company, held) {
    const all = await readFeeds(company);
    const listed = [
      ...(held as Feed[][]).flat(),
      ...all.filter(({ search, ownNetwork }) => !search && !ownNetwork),
    ];
    const feeds = [...new Map(listed.map(({ name, url }) => [url, { name, url }])).values()].toSorted(
      (a, b) => (a.url < b.url ? -1 : 1),
    );
    const search = all.find((each) => each.search)?.search ?? undefined;
    return feeds.length > 0 || search ? z.encode(sectionSchema, { feeds, search }) : undefined;
  },
};
