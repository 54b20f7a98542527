import { Refusal } from '#base/errors.ts';
import { practiceFeed } from '#connectors/practice/index.ts';
import type { MarketFeed } from '#markets/events.ts';
import type { FeedSource, StoredDesk } from '../../desks/desk.ts';

async function* openUnchanged(source: FeedSource & { kind: 'recordings' }): MarketFeed {
  const { fingerprintOf, openRecordings } = await import('#connectors/recordings/index.ts');
  // What the ledger holds came from the old file, and a changed one could settle a market twice or never.
  if ((await fingerprintOf(source.files)) !== source.fingerprint) {
    throw new Refusal(
      'conflict',
      'The recording has changed since this desk began. Put it back and restart, or import it anew.',
    );
  }
  yield* openRecordings(source.files, { map: source.map });
}

/** The feed may begin before the desk's clock, and gives the same events every time. */
export async function* openFeed({ source, clock, feed }: StoredDesk): MarketFeed {
  if (feed === 'ended' || source.kind === 'venues') return;
  yield* source.kind === 'practice'
    ? practiceFeed({ ...source, resumeAtMs: clock?.getTime() })
    : openUnchanged(source);
}
