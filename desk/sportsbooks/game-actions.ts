import { sql } from 'kysely';
import { z } from 'zod';
import { defineCommand, defineQuery } from '#core/actions/action.ts';
import { price, requiredText, time } from '#core/actions/fields.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { pageOf, paging } from '#core/actions/paging.ts';
import { can, type Permission } from '#core/actions/permissions.ts';
import { invalidField } from '#core/actions/validate.ts';
import type { Change } from '#core/actions/change.ts';
import type { Depth } from '#markets/book.ts';
import { gameSides } from '#markets/games.ts';
import { describePick, faultOf, type GamePick } from '#strategies/sportsbooks/pick.ts';
import { marketId, stampFor } from '../market-data/market-view.ts';
import { matchMarkets } from './games.ts';
import { publishConsensus } from './publish.ts';
import { lockSource, updateSource, type OddsSource } from './source.ts';
import { dropWantedBets } from './wanted-bets.ts';

/** A game that began this long ago is over. */
const SHOWN_AFTER_START_MS = 6 * 3_600_000;

const canMatchGames = {
  name: 'games.match',
  levels: ['owner', 'trader', 'quant'],
  agents: 'never',
} as const satisfies Permission;

const pickFields = {
  side: z.enum(gameSides).describe('What makes the market pay YES.'),
  line: z
    .number()
    .min(-1_000)
    .max(1_000)
    .optional()
    .describe("Added to a team's score, or the total to pass."),
};

const matchSchema = z
  .object({
    market: z.string(),
    marketTitle: z.string(),
    ...pickFields,
    pick: z.string().describe('The side and line in words.'),
    byPerson: z.boolean(),
    bid: price.optional(),
    ask: price.optional(),
    consensus: z
      .object({ probability: z.number(), books: z.int(), readAt: time, fresh: z.boolean() })
      .nullable()
      .describe('The last one. Strategies see it only while it is fresh.'),
  })
  .meta({ id: 'GameMatch' });

const gameSchema = z
  .object({
    id: z.string(),
    sport: z.string(),
    home: z.string(),
    away: z.string(),
    startsAt: time,
    markets: z.array(matchSchema),
  })
  .meta({ id: 'Game' });

interface MatchRow {
  readonly gameId: string;
  readonly market: string;
  readonly marketTitle: string;
  readonly pick: GamePick;
  readonly byPerson: boolean;
  readonly depth: Depth;
  readonly probability: number | null;
  readonly books: number;
  readonly readAt: Date;
  readonly freshUntil: Date;
}

async function readMatches({ db, companyId }: InCompany, gameIds: readonly string[]): Promise<MatchRow[]> {
  const { rows } = await sql<MatchRow>`
    select game_id, market, terms ->> 'title' as market_title, pick, by_person, depth, latest.*
    from game_matches as matches
    join markets on (markets.company_id, markets.id) = (matches.company_id, market)
    left join lateral (
      select probability, books, read_at, fresh_until from consensus
      where (consensus.company_id, consensus.market) = (matches.company_id, matches.market)
      order by at desc limit 1
    ) as latest on true
    where matches.company_id = ${companyId} and game_id = any(${gameIds})
    order by market
  `.execute(db);
  return rows;
}

const listGames = defineQuery({
  name: 'games.list',
  summary: "List the coming games, soonest first, each with its markets' consensus and prices",
  route: 'GET /games',
  access: can.read,
  input: z.strictObject({
    limit: paging.limit,
    cursor: z
      .string()
      .regex(/^\d{1,9}$/, 'must be the nextCursor of an earlier page')
      .optional(),
    only: z.literal('matched').optional(),
  }),
  output: pageOf(gameSchema),
  async handler(context, { limit, cursor = '0', only }) {
    const { db, companyId } = context;
    const found = await db
      .selectFrom('games')
      .select(['id', 'sport', 'home', 'away', 'startsAt'])
      .where('companyId', '=', companyId)
      .where('startsAt', '>', new Date(Date.now() - SHOWN_AFTER_START_MS))
      .$if(only !== undefined, (query) =>
        query.where(
          'id',
          'in',
          db
            .selectFrom('gameMatches')
            .select('gameId')
            .where('companyId', '=', companyId)
            .$castTo<{ gameId: string }>(),
        ),
      )
      .orderBy('startsAt')
      .orderBy('id')
      .offset(Number(cursor))
      .limit(limit + 1)
      .execute();
    const games = found.slice(0, limit);
    const matches = Map.groupBy(
      await readMatches(
        context,
        games.map(({ id }) => id),
      ),
      ({ gameId }) => gameId,
    );
    const items = games.map((game) => ({
      ...game,
      markets: (matches.get(game.id) ?? []).map(({ pick, depth, probability, ...row }) => ({
        ...row,
        ...pick,
        pick: describePick(pick, game),
        bid: depth.bids[0]?.[0],
        ask: depth.asks[0]?.[0],
        consensus: probability === null ? null : { ...row, probability, fresh: row.freshUntil > new Date() },
      })),
    }));
    return { items, nextCursor: found.length > limit ? String(Number(cursor) + limit) : null };
  },
});

const oneMarket = z.strictObject({ market: marketId });

/** The old consensus and its tickets end at once, and the poller looks at what the new match needs. */
async function takeEffect(change: Change, source: OddsSource, market: string): Promise<void> {
  await dropWantedBets(change, { market }, 'Its market was matched anew.');
  await publishConsensus(change, source);
  await updateSource(change, { dueAt: new Date(0) });
}

async function checkPick({ db, companyId }: InCompany, gameId: string, pick: GamePick): Promise<void> {
  const game = await db
    .selectFrom('games')
    .select('sport')
    .where((row) => row.and({ companyId, id: gameId }))
    .executeTakeFirstOrThrow(() => invalidField('gameId', 'this desk knows no such game'));
  const fault = faultOf(pick, game);
  if (fault) throw invalidField(pick.side === 'draw' ? 'side' : 'line', fault);
}

const setMatch = defineCommand({
  name: 'games.setMatch',
  summary: 'Say which game and side price a market, or that none does',
  route: 'PUT /markets/:market/game',
  access: canMatchGames,
  subject: ({ market }) => `market:${market}`,
  input: oneMarket.extend({
    gameId: requiredText(200).nullable().describe('Null keeps the market from being matched.'),
    side: pickFields.side.optional(),
    line: pickFields.line,
  }),
  output: oneMarket,
  async handler(change, { market, gameId, side, line }) {
    await stampFor(change, market);
    const source = await lockSource(change);
    if (gameId !== null) {
      if (side === undefined) throw invalidField('side', 'is required with a game');
      await checkPick(change, gameId, { side, line });
    }
    const match = { gameId, pick: gameId === null ? null : JSON.stringify({ side, line }), byPerson: true };
    await change.db
      .insertInto('gameMatches')
      .values({ companyId: change.companyId, market, ...match })
      .onConflict((key) => key.columns(['companyId', 'market']).doUpdateSet(match))
      .execute();
    await takeEffect(change, source, market);
    return { market };
  },
});

const resetMatch = defineCommand({
  name: 'games.resetMatch',
  summary: "Forget what a person said of a market's game, and match it by its terms again",
  route: 'DELETE /markets/:market/game',
  access: canMatchGames,
  subject: ({ market }) => `market:${market}`,
  input: oneMarket,
  output: oneMarket,
  async handler(change, { market }) {
    await stampFor(change, market);
    const source = await lockSource(change);
    await change.db
      .deleteFrom('gameMatches')
      .where((row) => row.and({ companyId: change.companyId, market }))
      .execute();
    await matchMarkets(change);
    await takeEffect(change, source, market);
    return { market };
  },
});

export const gameActions = [listGames, setMatch, resetMatch];
