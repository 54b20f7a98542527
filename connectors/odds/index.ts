import { messageOf } from '#base/errors.ts';
import type { OddsKind } from '#markets/games.ts';
import { isFields } from '../frames/fields.ts';
import { requestOnce, type VenueReply } from '../venue/http.ts';
import { readGames, type GameWithOdds } from './replies.ts';

export type { GameWithOdds };

const PRODUCTION_URL = 'https://api.the-odds-api.com';
const BOOKMAKERS_PER_CREDIT = 10;

export interface OddsAccess {
  /** `production` or a URL. */
  readonly endpoint: string;
  readonly key: string;
  readonly signal: AbortSignal;
}

export interface OddsQuery {
  readonly sport: string;
  readonly kinds: readonly OddsKind[];
  readonly bookmakers: readonly string[];
}

export type OddsReply = {
  /** In credits. Undefined when the provider did not say, which does not mean free. */
  readonly cost?: number | undefined;
  /** On the key's plan. */
  readonly creditsLeft?: number | undefined;
} & ({ readonly games: GameWithOdds[] } | { readonly problem: string });

// The provider's own messages are never passed on: the key travels in the query, which one might quote.
const problemByCode = new Map<unknown, string>([
  ['MISSING_KEY', 'The Odds API received no key.'],
  ['INVALID_KEY', 'The Odds API does not know this key.'],
  ['DEACTIVATED_KEY', 'The Odds API has deactivated this key.'],
  ['OUT_OF_USAGE_CREDITS', "The key's plan has no credits left."],
  ['EXCEEDED_FREQ_LIMIT', 'The Odds API is limiting requests.'],
]);

function creditsIn({ headers }: VenueReply, header: string): number | undefined {
  const given = headers.get(header) ?? '';
  return /^-?\d{1,9}(\.\d+)?$/.test(given) ? Math.ceil(Number(given)) : undefined;
}

function readReply(reply: VenueReply, sport: string): OddsReply {
  const [cost, creditsLeft] = [creditsIn(reply, 'x-requests-last'), creditsIn(reply, 'x-requests-remaining')];
  const credits = { cost: cost !== undefined && cost >= 0 ? cost : undefined, creditsLeft };
  if (reply.status !== 200) {
    const known = isFields(reply.json) ? problemByCode.get(reply.json.error_code) : undefined;
    const hint = reply.status === 404 ? ' Is that one of its sports?' : '';
    return { ...credits, problem: known ?? `The Odds API answered ${reply.status} for ${sport}.${hint}` };
  }
  const games = readGames(reply.json);
  return games
    ? { ...credits, games }
    : { ...credits, problem: `The reply for ${sport} is not a list of games.` };
}

/** One attempt, since another could cost as much again. */
async function ask(
  { endpoint, key, signal }: OddsAccess,
  sport: string,
  resource: 'events' | 'odds',
  query: Record<string, string> = {},
): Promise<OddsReply> {
  const base = endpoint === 'production' ? PRODUCTION_URL : endpoint.replace(/\/+$/, '');
  const url = `${base}/v4/sports/${encodeURIComponent(sport)}/${resource}?${new URLSearchParams({ ...query, apiKey: key }).toString()}`;
  try {
    return readReply(await requestOnce({ method: 'GET', url, signal }), sport);
  } catch (error) {
    return { problem: `The Odds API did not answer: ${messageOf(error).replaceAll(key, '…')}` };
  }
}

/** The most that `readOdds` costs, by the provider's price list. */
export const priceOf = ({ kinds, bookmakers }: OddsQuery): number =>
  kinds.length * Math.ceil(bookmakers.length / BOOKMAKERS_PER_CREDIT);

/** Free, and without odds. */
export function listGames(access: OddsAccess, sport: string): Promise<OddsReply> {
  return ask(access, sport, 'events');
}

export function readOdds(access: OddsAccess, { sport, kinds, bookmakers }: OddsQuery): Promise<OddsReply> {
  const query = { markets: kinds.join(), bookmakers: bookmakers.join(), oddsFormat: 'decimal' };
  return ask(access, sport, 'odds', query);
}
