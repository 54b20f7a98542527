import { expect, test } from 'vitest';
import type { Game } from '#markets/games.ts';
import { matchGame } from './match.ts';

const game = (id: string, sport: string, away: string, home: string, start: string): Game => ({
  ...{ id, sport, away, home },
  startMs: Date.parse(start),
});

const games = [
  // On the evening of March 4 in New York.
  game('lakers', 'basketball_nba', 'Los Angeles Lakers', 'Boston Celtics', '2027-03-05T00:30Z'),
  game('clippers', 'basketball_nba', 'Los Angeles Clippers', 'Boston Celtics', '2027-03-06T00:30Z'),
  game('kings', 'icehockey_nhl', 'Los Angeles Kings', 'Boston Bruins', '2027-03-05T00:00Z'),
  game('early', 'baseball_mlb', 'Seattle Mariners', 'Houston Astros', '2027-05-09T17:10Z'),
  game('late', 'baseball_mlb', 'Seattle Mariners', 'Houston Astros', '2027-05-09T23:10Z'),
  game('soccer', 'soccer_epl', 'Leeds United', 'West Ham United', '2027-03-04T15:00Z'),
];

const nba = 'Los Angeles L at Boston professional basketball game originally scheduled for Mar 4, 2027';
const mlb = 'Seattle vs Houston professional baseball game originally scheduled for May 9, 2027';
const epl = 'West Ham vs Leeds United professional EPL soccer game originally scheduled for Mar 4, 2027';
const regular = `${epl} after 90 minutes plus stoppage time`;

const kalshi = (ticker: string, title: string, condition: string) => ({
  id: `kalshi:${ticker}`,
  title,
  rules: `If ${condition}, then the market resolves to Yes.`,
});
const polymarket = (title: string, date = 'March 4') => ({
  id: 'polymarket:0xabc',
  title,
  rules: `In the upcoming NBA game, scheduled for ${date} at 7:30PM ET, the market resolves to the winner.`,
  closeAtMs: Date.parse('2027-03-05T00:30Z'),
});

test.each([
  [
    kalshi('KXNBAGAME-27MAR04LALBOS-BOS', 'Los Angeles L at Boston: Boston', `Boston wins the ${nba}`),
    'lakers',
    'home',
  ],
  [
    kalshi(
      'KXNBAGAME-27MAR04LALBOS-LAL',
      'Los Angeles L at Boston: Los Angeles L',
      `Los Angeles L wins the ${nba}`,
    ),
    'lakers',
    'away',
  ],
  [
    kalshi(
      'KXNHLGAME-27MAR04LABOS-LA',
      'Los Angeles at Boston: Los Angeles',
      'Los Angeles wins the Los Angeles at Boston professional hockey game originally scheduled for Mar 4, 2027',
    ),
    'kings',
    'away',
  ],
  [
    kalshi(
      'KXNBASPREAD-27MAR04LALBOS-BOS6',
      'Los Angeles L at Boston: Spread: Boston wins by over 6.5 points',
      `Boston wins the ${nba} by more than 6.5 points`,
    ),
    'lakers',
    'home',
    -6.5,
  ],
  [
    kalshi(
      'KXNBATOTAL-27MAR04LALBOS-221',
      'Los Angeles L at Boston: Total Points: Over 220.5 points scored',
      `the teams in the ${nba} collectively score more than 220.5 points`,
    ),
    'lakers',
    'over',
    220.5,
  ],
  [
    kalshi(
      'KXMLBGAME-27MAY091910SEAHOU-SEA',
      'Seattle vs Houston: Seattle',
      `Seattle wins the ${mlb} at 7:10 PM EDT`,
    ),
    'late',
    'away',
  ],
  [
    kalshi('KXEPLGAME-27MAR04WHULEE-TIE', 'West Ham vs Leeds United: Tie', `Tie wins the ${regular}`),
    'soccer',
    'draw',
  ],
  [
    kalshi(
      'KXEPLGAME-27MAR04WHULEE-WHU',
      'West Ham vs Leeds United: West Ham',
      `West Ham wins the ${regular}`,
    ),
    'soccer',
    'home',
  ],
  [polymarket('Lakers vs. Celtics (YES is Lakers)'), 'lakers', 'away'],
  [polymarket('Celtics vs. Lakers (YES is Celtics)'), 'lakers', 'home'],
  [polymarket('Lakers vs. Celtics: O/U 220.5 (YES is Under)'), 'lakers', 'under', 220.5],
] as [any, string, string, number?][])('$title is matched', (market, gameId, side, line) => {
  expect(matchGame(market, games)).toEqual({ gameId, pick: { side, line } });
});

test.each([
  ['another day', polymarket('Lakers vs. Celtics (YES is Lakers)', 'March 5')],
  ['the other team of a city', polymarket('Clippers vs. Celtics (YES is Clippers)')],
  ['no stated direction', polymarket('Lakers vs. Celtics')],
  ['no date', { id: 'polymarket:0xabc', title: 'Lakers vs. Celtics (YES is Lakers)' }],
  ['a line that can be a push', polymarket('Lakers vs. Celtics: O/U 220 (YES is Over)')],
  ['a half', polymarket('Lakers vs. Celtics: 1H O/U 110.5 (YES is Over)')],
  ['a player', polymarket('Lakers vs. Celtics: Ann Example Points O/U 20.5 (YES is Over)')],
  [
    "one team's total",
    kalshi(
      'KXNBATEAMTOTAL-27MAR04LALBOS-BOS111',
      'Los Angeles L at Boston: Team Total: Boston over 110.5 points scored',
      `Boston scores more than 110.5 points in the ${nba}`,
    ),
  ],
  [
    'a doubleheader with no time',
    kalshi('KXMLBGAME-27MAY09SEAHOU-SEA', 'Seattle vs Houston: Seattle', `Seattle wins the ${mlb}`),
  ],
  [
    'soccer that may count penalties',
    kalshi('KXEPLGAME-27MAR04WHULEE-WHU', 'West Ham vs Leeds United: West Ham', `West Ham wins the ${epl}`),
  ],
  ['no game', { id: 'kalshi:KXFED-27MAR-CUT', title: 'Will the Fed cut rates in March?' }],
])('%s has no match', (_, market) => expect(matchGame(market, games)).toBeUndefined());
