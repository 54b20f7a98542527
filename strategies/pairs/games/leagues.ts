export interface League {
  readonly name: string;
  readonly sport: string;
  /** Whole games often end level. */
  readonly draws: boolean;
  /** How Kalshi's series and Polymarket's slugs name it. */
  readonly code: RegExp;
  /** How titles and rules name it. */
  readonly words: RegExp;
}

const league = (name: string, sport: string, codes: string, words: string, draws = false): League => ({
  name,
  sport,
  draws,
  code: new RegExp(`^(?:${codes})$`),
  words: new RegExp(`\\b(?:${words})\\b`, 'i'),
});

/** The narrower name comes first. */
const leagues = [
  league('wnba', 'basketball', 'wnba.*', "WNBA|women's pro(?:fessional)? basketball"),
  league('nba-summer', 'basketball', 'nbasl|nbasummer.*', 'summer league'),
  league('nba', 'basketball', 'nba(?!g).*', 'NBA|pro basketball'),
  league('ncaawb', 'basketball', 'ncaawb|cwbb|wcbb', "CWBB|women's college basketball"),
  league('ncaab', 'basketball', 'ncaamb|ncaab|cbb', 'CBB|NCAAB|college basketball'),
  league('nfl', 'football', 'nfl.*', 'NFL|pro football'),
  league('ncaaf', 'football', 'ncaaf|cfb', 'CFB|NCAAF|college football'),
  league('mlb', 'baseball', 'mlb.*', 'MLB|pro baseball'),
  league('npb', 'baseball', 'npb', 'NPB', true),
  league('kbo', 'baseball', 'kbo', 'KBO', true),
  league('nhl', 'hockey', 'nhl.*', 'NHL'),
  league('mls', 'soccer', 'mls', 'MLS', true),
  league('nwsl', 'soccer', 'nwsl', 'NWSL', true),
  league('epl', 'soccer', 'epl.*', 'EPL|English Premier League', true),
  league('tennis', 'tennis', '(?:atp|wta|itf).*', 'ATP|WTA|ITF|(?<!table.)tennis'),
  league('ufc', 'fighting', 'ufc', 'UFC'),
  league('cs2', 'esports', 'cs2|csgo', 'CS2|Counter-Strike'),
  league('lol', 'esports', 'lol.*', 'LoL|League of Legends'),
  league('dota2', 'esports', 'dota2?', 'Dota'),
  league('valorant', 'esports', 'val|valorant', 'Valorant'),
];

export const leagueNamed = (name: string | undefined): League | undefined =>
  leagues.find((each) => each.name === name);

/** A Kalshi series is a league, then a part of the game, then a kind of bet. */
const SERIES_ENDING =
  /(?:[12]h|[1-4]q|f[357])?(?:games?|match|fight|map|setwinner|winner|series|spread|teamtotal|total|btts)?$/;

export const codeOfSeries = (series: string): string => series.replace(SERIES_ENDING, '');

export const leagueOfCode = (code: string): League | undefined =>
  leagues.find((each) => each.code.test(code));

export const leagueInText = (text: string): League | undefined =>
  leagues.find((each) => each.words.test(text));

export const sportInText = (text: string): string | undefined =>
  /\b(basketball|baseball|hockey|soccer|cricket|rugby|esports(?= event))\b/i.exec(text)?.[1]?.toLowerCase() ??
  (/\b90 minutes\b/.test(text) ? 'soccer' : undefined);
