import type { BookOdds, Game } from '#markets/games.ts';
import { devig, type DevigMethod } from './devig.ts';
import { oddsOn, sidesOf, type GamePick } from './pick.ts';

/** A bookmaker whose odds were older than this when they were read has stopped quoting, or is lagging. */
const ODDS_LAG_MS_MAX = 10 * 60_000;

export interface GameOdds extends Pick<Game, 'sport' | 'startMs'> {
  readonly odds: readonly BookOdds[];
  readonly readAtMs: number;
}

export interface Consensus {
  readonly probability: number;
  /** How many bookmakers it rests on. */
  readonly books: number;
}

/** Odds read in play are left out: the feed lags the game by more than the market does. */
function currentOdds(pick: GamePick, game: GameOdds): BookOdds[] {
  if (game.readAtMs >= game.startMs) return [];
  return oddsOn(pick, game, game.odds).filter(({ atMs }) => game.readAtMs - atMs <= ODDS_LAG_MS_MAX);
}

/** The median of the bookmakers' probabilities, each without its margin, so that one stray book moves little. */
export function consensusOf(pick: GamePick, game: GameOdds, method: DevigMethod): Consensus | undefined {
  const sides = sidesOf(pick, game);
  const fair = currentOdds(pick, game)
    .flatMap(({ odds }) => {
      const all = sides.map((side) => odds[side]!);
      return devig(all, method)?.[sides.indexOf(pick.side)] ?? [];
    })
    .sort((a, b) => a - b);
  if (fair.length === 0) return undefined;
  const middle = (fair.length - 1) / 2;
  return { probability: (fair[Math.floor(middle)]! + fair[Math.ceil(middle)]!) / 2, books: fair.length };
}

/** The bookmaker that pays most on a pick. */
export function bestOdds(pick: GamePick, game: GameOdds): { book: string; odds: number } | undefined {
  return currentOdds(pick, game)
    .map(({ book, odds }) => ({ book, odds: odds[pick.side]! }))
    .sort((a, b) => b.odds - a.odds)[0];
}
