import { z } from 'zod';
import { defineQuery } from '#core/actions/action.ts';
import { can } from '#core/actions/permissions.ts';
import { invalidField, validate } from '#core/actions/validate.ts';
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

export const researchSection: TemplateSection = {
  name: 'research',
  async prepare(given) {
    const { feeds, search } = validate(sectionSchema, given, ['research']);
    for (const [index, { url }] of feeds.entries()) {
      const field = `research.feeds[${index}].url`;
      checkAddress(field, url, false);
      if (feeds.findIndex((each) => each.url === url) < index) throw invalidField(field, 'is listed twice');
    }
    const wanted = [...feeds, ...(search ? [{ name: SEARCH_NAME, url: SEARCH_URL, search }] : [])];
    return {
      warnings: [],
      async apply(change) {
        for (const feed of wanted) {
          const { id } = await insertFeed(change, { ...feed, ownNetwork: false });
          change.record('feeds.add', { subject: `feed:${id}`, data: feed });
        }
      },
    };
  },
};

export const exportResearch = defineQuery({
  name: 'feeds.export',
  summary: "Give the desk's public feeds and its search settings as the `research` section of a template",
  route: 'GET /research-template',
  access: can.read,
  input: z.strictObject({}),
  output: sectionSchema,
  async handler(context) {
    const all = (await readFeeds(context)).toReversed();
    return {
      feeds: all
        .filter(({ search, ownNetwork }) => !search && !ownNetwork)
        .map(({ name, url }) => ({ name, url })),
      search: all.find(({ search }) => search)?.search ?? undefined,
    };
  },
});
