import { randomBytes } from 'node:crypto';
import { Faults } from '../common/faults.ts';
import { defaultSeed, type SimulatorOptions } from '../common/options.ts';
import { Rejection, type Reply, type Request } from '../common/routes.ts';
import { startServer } from '../common/server.ts';
import { bookmakerOf, bookmakers, eventOf, fictionalGames, type SimulatedGame } from './games.ts';

const FREE_PLAN_CREDITS = 500;
const MARKETS = ['h2h', 'spreads', 'totals'];

export interface OddsSimulator {
  readonly url: string;
  readonly key: string;
  readonly faults: Faults;
  /** For tests to read and change. While `games` is undefined, fictional ones are listed. */
  readonly state: { games?: SimulatedGame[]; credits: number; used: number; requests: number };
  close(): Promise<void>;
}

const failure = (status: number, code: string, message: string): Reply => ({
  status,
  body: { message, error_code: code },
});

function refuse(status: number, code: string, message: string): never {
  throw new Rejection(status, failure(status, code, message).body);
}

/** The Odds API's version 4, as far as games and their main odds, with its prices in credits. */
export async function startOddsSimulator(
  options: Pick<SimulatorOptions, 'seed' | 'port' | 'faults' | 'faultDelayMs'> = {},
): Promise<OddsSimulator> {
  const key = randomBytes(16).toString('hex');
  const faults = new Faults(options.seed ?? defaultSeed, options.faults, options.faultDelayMs);
  const state: OddsSimulator['state'] = { credits: FREE_PLAN_CREDITS, used: 0, requests: 0 };

  function gamesFor({ query, params }: Request): SimulatedGame[] {
    state.requests++;
    if (!query.has('apiKey')) refuse(401, 'MISSING_KEY', 'API key is missing.');
    if (query.get('apiKey') !== key)
      refuse(401, 'INVALID_KEY', `API key ${query.get('apiKey')} is not valid.`);
    if (!params.sport!.includes('_')) refuse(404, 'UNKNOWN_SPORT', 'Unknown sport.');
    return (state.games ?? fictionalGames(Date.now())).filter(({ sport }) => sport === params.sport);
  }

  function charge(cost: number, body: unknown): Reply {
    state.used += cost;
    const headers = {
      'x-requests-last': String(cost),
      'x-requests-used': String(state.used),
      'x-requests-remaining': String(state.credits - state.used),
    };
    return { status: 200, body, headers };
  }

  function odds(request: Request): Reply {
    const games = gamesFor(request);
    const listIn = (name: string): string[] | undefined => request.query.get(name)?.split(',');
    const [markets = ['h2h'], named] = [listIn('markets'), listIn('bookmakers')];
    const regions = named ? Math.ceil(named.length / 10) : listIn('regions')?.length;
    if (regions === undefined) refuse(422, 'MISSING_REGION', 'Give regions or bookmakers.');
    if (!markets.every((each) => MARKETS.includes(each))) refuse(422, 'INVALID_MARKET', 'Invalid market.');
    if (state.used >= state.credits) refuse(401, 'OUT_OF_USAGE_CREDITS', 'Usage quota has been reached.');

    const format = request.query.get('oddsFormat') ?? 'decimal';
    const quoting = bookmakers.filter((book) => named?.includes(book) ?? true);
    const body = games.map((game) => ({
      ...eventOf(game),
      bookmakers: quoting.map((book) => bookmakerOf(game, book, markets, format)),
    }));
    return charge(games.length === 0 ? 0 : markets.length * regions, body);
  }

  const server = await startServer({
    port: options.port,
    faults,
    sockets: [],
    routes: [
      {
        method: 'GET',
        path: '/v4/sports/:sport/events',
        handle: (request) => charge(0, gamesFor(request).map(eventOf)),
      },
      { method: 'GET', path: '/v4/sports/:sport/odds', handle: odds },
    ],
    replies: {
      notFound: { status: 404, body: { message: 'Not found.' } },
      rateLimited: failure(429, 'EXCEEDED_FREQ_LIMIT', 'Requests are too frequent.'),
      serverError: { status: 500, body: { message: 'Internal server error.' } },
      restarting: { status: 503, body: { message: 'Service unavailable.' } },
    },
  });
  return { url: server.origin, key, faults, state, close: () => server.close() };
}
