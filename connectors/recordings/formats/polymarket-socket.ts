import { isFields } from '../../frames/fields.ts';
import type { FrameEvent, FrameMapper, TermsEvent } from '../../frames/mapper.ts';
import { announcementsOf, PolymarketFrameMapper } from '../../polymarket/market-frames.ts';
import type { Announcement } from '../../polymarket/market-frames.ts';
import type { Context, Format } from './format.ts';
import { framesAmong, readFrames } from './json-lines.ts';

const ANNOUNCEMENTS_KEPT = 10_000;

const YES_ASSUMED =
  'Nothing says which token of a Polymarket market is YES, so the first one recorded is taken as YES. ' +
  'Its prices may be those of NO, and no result from markets.csv is applied to it. ' +
  'Add a markets.csv with the columns condition_id, yes_token and no_token.';

const isMarketMessage = (message: unknown): boolean =>
  isFields(message) && typeof message.event_type === 'string' && typeof message.market === 'string';

export const polymarketSocket: Format = (file, opening) => {
  if (!framesAmong(opening).some((frame) => [frame].flat().some(isMarketMessage))) return undefined;
  return { file, read: (context, emit) => readFrames(file, recordedMapper(context), emit, context) };
};

/** Takes each market's YES token from `markets.csv`, or else from its announcement, or else assumes it. */
function recordedMapper({ catalog, tokens, yesAssumed, warn }: Context): FrameMapper {
  const announcements = new Map<string, Announcement>();
  const introduced = new Set<string>();
  const newTerms: Pick<TermsEvent, 'marketId' | 'terms'>[] = [];

  const introduce = (marketId: string, token: string): void => {
    introduced.add(marketId);
    const announcement = announcements.get(marketId);
    if (announcement) newTerms.push({ marketId, terms: announcement.terms });
    if (tokens.has(marketId)) return;
    const pair = catalog.get(marketId)?.tokens ?? announcement?.tokens;
    tokens.set(marketId, pair ?? { yes: token });
    if (pair) return;
    yesAssumed.add(marketId);
    warn(YES_ASSUMED);
  };
  const mapper = new PolymarketFrameMapper((marketId, token) => {
    if (!introduced.has(marketId)) introduce(marketId, token);
    return tokens.outcomeOf(marketId, token);
  });

  return {
    timeOf: (frame) => mapper.timeOf(frame),
    map(frame, atMs): FrameEvent[] {
      for (const announcement of announcementsOf(frame)) {
        announcements.set(announcement.marketId, announcement);
        if (announcements.size > ANNOUNCEMENTS_KEPT) announcements.delete(announcements.keys().next().value!);
      }
      const events = mapper.map(frame, atMs);
      return [...newTerms.splice(0).map((news): TermsEvent => ({ kind: 'terms', atMs, ...news })), ...events];
    },
  };
}
