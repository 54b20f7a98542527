import { z } from 'zod';
import { oddsKinds, type BookOdds, type Game, type GameSide, type OddsKind } from '#markets/games.ts';

export interface GameWithOdds extends Game {
  readonly odds: readonly BookOdds[];
}

const GAMES_MAX = 2_000;

const name = z
  .string()
  .min(1)
  .max(200)
  .refine((given) => !given.includes('\0') && given.isWellFormed());
const time = z.iso.datetime({ offset: true }).transform((given) => Date.parse(given));

/** What cannot be read is left out, so that one odd entry costs nothing else. */
const readable = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.array(z.unknown()).transform((all) => all.flatMap((each) => item.safeParse(each).data ?? []));

const marketSchema = z.object({
  key: z.enum(oddsKinds),
  last_update: time.optional(),
  outcomes: z.array(z.object({ name, price: z.number().gt(1).max(10_000), point: z.number().nullish() })),
});

const gameSchema = z.object({
  id: name,
  sport_key: name,
  commence_time: time,
  home_team: name,
  away_team: name,
  bookmakers: readable(
    z.object({ key: name, last_update: time.optional(), markets: readable(marketSchema) }),
  ).default([]),
});

type WireGame = z.output<typeof gameSchema>;
type WireOutcome = z.output<typeof marketSchema>['outcomes'][number];

function sideOf(game: WireGame, kind: OddsKind, outcome: WireOutcome): GameSide | undefined {
  if (kind === 'totals')
    return outcome.name === 'Over' ? 'over' : outcome.name === 'Under' ? 'under' : undefined;
  if (outcome.name === game.home_team) return 'home';
  if (outcome.name === game.away_team) return 'away';
  return outcome.name === 'Draw' ? 'draw' : undefined;
}

/** Outcomes go by name and point, never by position. One that cannot be placed spoils its whole market. */
function linesOf(game: WireGame, kind: OddsKind, outcomes: WireOutcome[]): Pick<BookOdds, 'line' | 'odds'>[] {
  const byLine = new Map<number | undefined, Partial<Record<GameSide, number>>>();
  for (const outcome of outcomes) {
    const side = sideOf(game, kind, outcome);
    const point = outcome.point ?? undefined;
    if (side === undefined || (kind !== 'h2h' && point === undefined)) return [];
    const line = kind === 'h2h' ? undefined : side === 'away' ? -point! : point;
    const odds = byLine.get(line) ?? {};
    if (side in odds) return [];
    byLine.set(line, { ...odds, [side]: outcome.price });
  }
  return [...byLine].map(([line, odds]) => ({ line, odds }));
}

function gameOf(game: WireGame): GameWithOdds {
  const odds = game.bookmakers.flatMap((book) =>
    book.markets.flatMap(({ key: kind, outcomes, last_update: atMs = book.last_update }) =>
      atMs === undefined
        ? []
        : linesOf(game, kind, outcomes).map((line) => ({ book: book.key, kind, ...line, atMs })),
    ),
  );
  const { id, sport_key: sport, home_team: home, away_team: away, commence_time: startMs } = game;
  return { id, sport, home, away, startMs, odds };
}

/** Undefined when the reply is not a list of games. */
export function readGames(json: unknown): GameWithOdds[] | undefined {
  if (!Array.isArray(json) || json.length > GAMES_MAX) return undefined;
  const games = readable(gameSchema).parse(json).map(gameOf);
  if (games.length === 0 && json.length > 0) return undefined;
  return [...new Map(games.map((game) => [game.id, game])).values()];
}
