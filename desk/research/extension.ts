import type { Extension } from '#core/registry.ts';
import { addFeed, listFeeds, removeFeed, setSearch } from './actions.ts';
import { readFeed } from './read-feed.ts';
import { researchSection } from './template-section.ts';

export const researchExtension: Extension = {
  actions: [listFeeds, addFeed, removeFeed, readFeed, setSearch],
  templateSections: [researchSection],
};
