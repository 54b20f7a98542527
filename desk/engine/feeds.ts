import { practiceFeed } from '#connectors/practice/index.ts';
import type { MarketFeed } from '#markets/events.ts';
import type { FeedSource } from '../desks/desk.ts';

/** The feed may begin before `resumeAtMs`, and gives the same events every time. */
export async function* openFeed(source: FeedSource, resumeAtMs: number | undefined): MarketFeed {
  if (source.kind === 'practice') yield* practiceFeed({ ...source, resumeAtMs });
  else yield* (await import('#connectors/recordings/index.ts')).openRecordings(source.files);
}
