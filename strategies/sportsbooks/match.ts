import type { Game } from '#markets/games.ts';
import { easternDay, isoDate } from '../pairs/calendar.ts';
import { gameOf, type Game as StatedGame } from '../pairs/games/game.ts';
import { sameTeam } from '../pairs/games/teams.ts';
import type { Side } from '../pairs/side.ts';
import { faultOf, type GamePick } from './pick.ts';

/** The two games of a doubleheader are further apart than this. */
const START_GAP_MS_MAX = 90 * 60_000;
const SCORE_UNITS = /^(?:point|run|goal)s?$/i;

/** The Odds API's keys for each league. */
const sportsByLeague: Readonly<Record<string, RegExp>> = {
  nba: /^basketball_nba(?:_preseason)?$/,
  wnba: /^basketball_wnba$/,
  ncaab: /^basketball_ncaab$/,
  ncaawb: /^basketball_wncaab$/,
  nfl: /^americanfootball_nfl(?:_preseason)?$/,
  ncaaf: /^americanfootball_ncaaf$/,
  cfl: /^americanfootball_cfl$/,
  ufl: /^americanfootball_ufl$/,
  mlb: /^baseball_mlb(?:_preseason)?$/,
  nhl: /^icehockey_nhl(?:_preseason)?$/,
  ufc: /^mma_/,
};

function isSameSport(stated: StatedGame, market: Side, sport: string): boolean {
  if (!sport.startsWith('soccer_')) return sportsByLeague[stated.league ?? '']?.test(sport) ?? false;
  // Sportsbooks settle soccer on regular time, where a market may count extra time and penalties.
  const isRegularTime = /\b90 minutes\b/.test(market.rules ?? '');
  return stated.sport === 'soccer' && isRegularTime && stated.women === /women|nwsl/.test(sport);
}

function isSameTime({ date, startMs }: StatedGame, game: Game): boolean {
  if (startMs !== undefined) return Math.abs(startMs - game.startMs) <= START_GAP_MS_MAX;
  return date === isoDate(easternDay(game.startMs));
}

type Sides = readonly ['home', 'away'] | readonly ['away', 'home'];

/** The sides of the market's two teams, if they fit the game's in just one way. */
function sidesIn({ teams: [first, second], league }: StatedGame, game: Game): Sides | undefined {
  if (second === undefined) return undefined;
  const orders: Sides[] = [
    ['home', 'away'],
    ['away', 'home'],
  ];
  const fitting = orders.filter(
    ([one, other]) => sameTeam(first, game[one], league) && sameTeam(second, game[other], league),
  );
  return fitting.length === 1 ? fitting[0] : undefined;
}

function pickOf({ bet }: StatedGame, sides: Sides): GamePick | undefined {
  if (bet.kind === 'other') return undefined;
  if (bet.kind === 'draw') return { side: 'draw' };
  if (bet.kind === 'winner')
    return bet.team === undefined || bet.assumed ? undefined : { side: sides[bet.team] };
  if (bet.unit !== undefined && !SCORE_UNITS.test(bet.unit)) return undefined;
  if (bet.kind === 'total') return { side: bet.over ? 'over' : 'under', line: bet.line };
  return { side: sides[bet.team], line: -bet.line };
}

/**
 * The one game, and the side of it, on which a market pays YES. A wrong match would price a market by another
 * question, so there is none unless the league, both teams, the date and the direction are all stated and agree.
 */
export function matchGame(
  market: Side,
  games: readonly Game[],
): { gameId: string; pick: GamePick } | undefined {
  const stated = gameOf(market);
  if (stated?.scope !== '') return undefined;
  const [found, ...rivals] = games.flatMap((game) => {
    const sides =
      isSameSport(stated, market, game.sport) && isSameTime(stated, game) && sidesIn(stated, game);
    return sides ? { game, sides } : [];
  });
  if (!found || rivals.length > 0) return undefined;
  const pick = pickOf(stated, found.sides);
  return pick && !faultOf(pick, found.game) ? { gameId: found.game.id, pick } : undefined;
}
