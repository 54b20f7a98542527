/** The kinds of odds that are read: who wins, by how much, and the score of both sides together. */
export const oddsKinds = ['h2h', 'spreads', 'totals'] as const;
export type OddsKind = (typeof oddsKinds)[number];

export const gameSides = ['home', 'away', 'draw', 'over', 'under'] as const;
export type GameSide = (typeof gameSides)[number];

export interface Game {
  readonly id: string;
  /** Such as `basketball_nba`. */
  readonly sport: string;
  readonly home: string;
  readonly away: string;
  readonly startMs: number;
}

/** One bookmaker's odds on every outcome of one question about a game. */
export interface BookOdds {
  readonly book: string;
  readonly kind: OddsKind;
  /** For a spread, what is added to the home side's score. For a total, the score to pass. */
  readonly line?: number | undefined;
  /** Decimal. */
  readonly odds: Readonly<Partial<Record<GameSide, number>>>;
  readonly atMs: number;
}
