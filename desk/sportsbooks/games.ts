import { sql, type Selectable } from 'kysely';
import { inChunks } from '#base/database/chunks.ts';
import type { Tables } from '#base/database/database.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import type { GameWithOdds } from '#connectors/odds/index.ts';
import type { Depth } from '#markets/book.ts';
import type { Game } from '#markets/games.ts';
import type { GameOdds } from '#strategies/sportsbooks/consensus.ts';
import { matchGame } from '#strategies/sportsbooks/match.ts';
import type { GamePick } from '#strategies/sportsbooks/pick.ts';

const KEPT_MS = 7 * 86_400_000;

const gameIn = (row: Omit<Selectable<Tables['games']>, 'companyId'>): Game & GameOdds => ({
  id: row.id,
  sport: row.sport,
  home: row.home,
  away: row.away,
  startMs: row.startsAt.getTime(),
  odds: row.odds,
  readAtMs: row.readAt?.getTime() ?? 0,
});

export interface Match {
  readonly market: string;
  readonly depth: Depth;
  readonly pick: GamePick;
  readonly game: Game & GameOdds;
}

/** The open markets whose games have not begun. */
export async function readComingMatches({ db, companyId }: InCompany, market?: string): Promise<Match[]> {
  const matches = await db
    .selectFrom('gameMatches')
    .innerJoin('markets', (join) =>
      join.onRef('markets.companyId', '=', 'gameMatches.companyId').onRef('markets.id', '=', 'market'),
    )
    .select(['market', 'gameId', 'pick', 'depth'])
    .where((row) => row.and({ 'gameMatches.companyId': companyId, status: 'open', market }))
    .execute();
  const games = await db
    .selectFrom('games')
    .selectAll()
    .where('companyId', '=', companyId)
    .where(sql<boolean>`id = any(${matches.map(({ gameId }) => gameId)})`)
    .where('startsAt', '>', new Date())
    .execute();
  const byId = new Map<string | null, Game & GameOdds>(games.map((row) => [row.id, gameIn(row)]));
  return matches.flatMap(({ gameId, pick, ...match }) => {
    const game = byId.get(gameId);
    return game && pick ? [{ ...match, pick, game }] : [];
  });
}

/** With `readAt`, the games carry odds, and a game of the sport that is not among them has none now. */
export async function storeGames(
  { db, companyId }: InCompany,
  sport: string,
  games: readonly GameWithOdds[],
  readAt?: Date,
): Promise<void> {
  if (readAt) {
    await db
      .updateTable('games')
      .set({ odds: '[]', readAt })
      .where((row) => row.and({ companyId, sport }))
      .execute();
  }
  const rows = games.map(({ id, home, away, startMs, odds }) => ({
    ...{ companyId, id, sport, home, away, startsAt: new Date(startMs) },
    ...(readAt && { odds: JSON.stringify(odds), readAt }),
  }));
  // A match names a side as home or away, so it and the odds are void when the sides change.
  await sql`
    delete from games using jsonb_to_recordset(${JSON.stringify(games.map(({ id, home, away }) => ({ id, home, away })))})
      as listed (id text, home text, away text)
    where company_id = ${companyId} and games.id = listed.id and (games.home, games.away) <> (listed.home, listed.away)
  `.execute(db);
  await inChunks(rows, (chunk) =>
    db
      .insertInto('games')
      .values(chunk)
      .onConflict((key) =>
        key.columns(['companyId', 'id']).doUpdateSet((row) => ({
          startsAt: row.ref('excluded.startsAt'),
          ...(readAt && { odds: sql`excluded.odds`, readAt }),
        })),
      )
      .execute(),
  );
}

/** A coming game that is no longer listed has been called off. */
export async function forgetUnlisted(
  { db, companyId }: InCompany,
  sport: string,
  listed: readonly Game[],
): Promise<void> {
  await db
    .deleteFrom('games')
    .where((row) => row.and({ companyId, sport }))
    .where('startsAt', '>', new Date())
    .where(sql<boolean>`id <> all(${listed.map(({ id }) => id)})`)
    .execute();
}

/** Drops what is a week old, and the games of sports that are no longer followed. */
export async function forgetOld({ db, companyId }: InCompany, sports: readonly string[]): Promise<void> {
  const before = new Date(Date.now() - KEPT_MS);
  await db
    .deleteFrom('games')
    .where('companyId', '=', companyId)
    .where((row) => row.or([row('startsAt', '<', before), sql<boolean>`sport <> all(${sports})`]))
    .execute();
  await db
    .deleteFrom('consensus')
    .where('companyId', '=', companyId)
    .where('freshUntil', '<', before)
    .execute();
}

/** Matches the open markets afresh, since their terms and the games' times change. A person's word stands. */
export async function matchMarkets({ db, companyId }: InCompany): Promise<void> {
  const games = await db
    .selectFrom('games')
    .select(['id', 'sport', 'home', 'away', 'startsAt'])
    .where('companyId', '=', companyId)
    .execute();
  if (games.length === 0) return;
  const open = await db
    .selectFrom('markets')
    .select('terms')
    .where((row) => row.and({ companyId, status: 'open' }))
    .execute();
  const known = games.map((game) => ({ ...game, startMs: game.startsAt.getTime() }));
  const rows = open.flatMap(({ terms }) => {
    const match = matchGame(terms, known);
    if (!match) return [];
    return {
      companyId,
      market: terms.id,
      gameId: match.gameId,
      pick: JSON.stringify(match.pick),
      byPerson: false,
    };
  });
  await db
    .deleteFrom('gameMatches')
    .where((row) => row.and({ companyId, byPerson: false }))
    .where(sql<boolean>`market = any(${open.map(({ terms }) => terms.id)})`)
    .execute();
  await inChunks(rows, (chunk) =>
    db
      .insertInto('gameMatches')
      .values(chunk)
      .onConflict((key) => key.doNothing())
      .execute(),
  );
}
