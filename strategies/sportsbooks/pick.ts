import type { BookOdds, Game, GameSide, OddsKind } from '#markets/games.ts';

/** What must happen in a game for a market to pay YES. */
export interface GamePick {
  readonly side: GameSide;
  /** For a team, what is added to its score: −3.5 is a win by four or more. For over or under, the total. */
  readonly line?: number | undefined;
}

export function kindOf({ side, line }: GamePick): OddsKind {
  if (side === 'over' || side === 'under') return 'totals';
  return line === undefined ? 'h2h' : 'spreads';
}

/** Why no bookmaker's odds can price it. */
export function faultOf(pick: GamePick, { sport }: Pick<Game, 'sport'>): string | undefined {
  const { side, line } = pick;
  if (side === 'draw' && !hasDraws(sport)) return 'a draw is priced only in soccer';
  if (side === 'draw' && line !== undefined) return 'a draw has no line';
  if (kindOf(pick) === 'h2h') return undefined;
  if (line === undefined || (kindOf(pick) === 'totals' && line < 0)) return 'a total needs a line above 0';
  // On a whole number a sportsbook refunds the stake, where a market pays one side.
  return Math.abs(line % 1) === 0.5 ? undefined : 'the line must end in .5';
}

const hasDraws = (sport: string): boolean => sport.startsWith('soccer_');

/** All outcomes of the question that a pick answers. */
export function sidesOf(pick: GamePick, { sport }: Pick<Game, 'sport'>): GameSide[] {
  const kind = kindOf(pick);
  if (kind === 'totals') return ['over', 'under'];
  return kind === 'h2h' && hasDraws(sport) ? ['home', 'away', 'draw'] : ['home', 'away'];
}

/**
 * The odds on the very question that a pick answers. Some bookmakers price hockey with a draw, for regulation
 * time alone, and soccer without one, refunding it. Those are other questions.
 */
export function oddsOn(pick: GamePick, game: Pick<Game, 'sport'>, all: readonly BookOdds[]): BookOdds[] {
  const [kind, sides] = [kindOf(pick), sidesOf(pick, game)];
  const line = pick.side === 'away' && pick.line !== undefined ? -pick.line : pick.line;
  return all.filter(
    (each) =>
      each.kind === kind &&
      each.line === line &&
      Object.keys(each.odds).length === sides.length &&
      sides.every((side) => side in each.odds),
  );
}

/** The pick that wins whenever this one loses. Where a game can be drawn, no single one does. */
export function oppositeOf(pick: GamePick, game: Pick<Game, 'sport'>): GamePick | undefined {
  const [side, ...more] = sidesOf(pick, game).filter((each) => each !== pick.side);
  if (side === undefined || more.length > 0) return undefined;
  return { side, line: kindOf(pick) === 'spreads' ? -pick.line! : pick.line };
}

/** As a betting slip has it, such as "Boston Celtics -3.5". */
export function describePick({ side, line }: GamePick, game: Pick<Game, 'home' | 'away'>): string {
  if (side === 'draw') return 'Draw';
  if (side === 'over' || side === 'under') return `${side === 'over' ? 'Over' : 'Under'} ${line}`;
  return line === undefined ? `${game[side]} to win` : `${game[side]} ${line > 0 ? '+' : ''}${line}`;
}
