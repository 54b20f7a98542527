export interface SimulatedGame {
  readonly id: string;
  readonly sport: string;
  readonly home: string;
  readonly away: string;
  readonly startMs: number;
  /** The true chances. The away side has the rest. */
  readonly homeChance: number;
  readonly drawChance?: number;
  /** What is added to the home side's score to make the game even. */
  readonly spread?: number;
  readonly total?: number;
  /** How long ago the bookmakers last set their odds. */
  readonly lagMs?: number;
}

export const bookmakers = ['pinnacle', 'draftkings', 'fanduel', 'betmgm', 'betrivers'];

const HOUR_MS = 3_600_000;

export function fictionalGames(nowMs: number): SimulatedGame[] {
  const tomorrowMs = nowMs - (nowMs % HOUR_MS) + 24 * HOUR_MS;
  const game = { sport: 'basketball_nba', startMs: tomorrowMs, spread: -1.5, total: 210.5 };
  return [
    { ...game, id: 'sim1', home: 'Atlantis Krakens', away: 'Lilliput Giants', homeChance: 0.56 },
    { ...game, id: 'sim2', home: 'Laputa Islanders', away: 'Erewhon Machines', homeChance: 0.41 },
  ];
}

type Chance = readonly [name: string, chance: number, point?: number];

function chancesOf(game: SimulatedGame, market: string): Chance[] {
  const { home, away, homeChance, drawChance = 0, spread, total } = game;
  if (market === 'h2h') {
    const draw: Chance[] = drawChance > 0 ? [['Draw', drawChance]] : [];
    return [[home, homeChance], [away, 1 - homeChance - drawChance], ...draw];
  }
  if (market === 'spreads' && spread !== undefined)
    return [
      [home, 0.5, spread],
      [away, 0.5, -spread],
    ];
  return market === 'totals' && total !== undefined
    ? [
        ['Over', 0.5, total],
        ['Under', 0.5, total],
      ]
    : [];
}

const timeText = (atMs: number): string => new Date(atMs).toISOString().replace(/\.\d+Z$/, 'Z');

function priceOf(decimal: number, format: string): number {
  if (format !== 'american') return Number(decimal.toFixed(2));
  return Math.round(decimal >= 2 ? (decimal - 1) * 100 : -100 / (decimal - 1));
}

export const eventOf = ({ id, sport, startMs, home, away }: SimulatedGame): object => ({
  id,
  sport_key: sport,
  sport_title: sport.split('_').at(-1)!.toUpperCase(),
  commence_time: timeText(startMs),
  home_team: home,
  away_team: away,
});

/** Each bookmaker takes a wider margin than the one before, and lists outcomes by name, as the provider does. */
export function bookmakerOf(game: SimulatedGame, key: string, markets: string[], format: string): object {
  const margin = 1.02 + 0.01 * bookmakers.indexOf(key);
  const updated = { last_update: timeText(Date.now() - (game.lagMs ?? 0)) };
  const quoted = markets.map((market) => ({
    key: market,
    ...updated,
    outcomes: chancesOf(game, market)
      .toSorted(([a], [b]) => a.localeCompare(b))
      .map(([name, chance, point]) => ({ name, price: priceOf(1 / (chance * margin), format), point })),
  }));
  return { key, title: key, ...updated, markets: quoted.filter(({ outcomes }) => outcomes.length > 0) };
}
