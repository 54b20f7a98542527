import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import type { BookOdds } from '#markets/games.ts';
import { consensusOf } from '#strategies/sportsbooks/consensus.ts';
import { devigMethods } from '#strategies/sportsbooks/devig.ts';
import { matchGame } from '#strategies/sportsbooks/match.ts';
import { readQuotedOdds, type ExactOdds } from '#strategies/sportsbooks/quoted-odds.ts';
import { describeNeeding, sharedPath } from '#testing/needs.ts';

function textOf(file: string): string {
  const bytes = readFileSync(sharedPath('data', file));
  return (file.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
}

const rowsOf = (file: string): any[] => parse(textOf(file), { columns: true });

function decimalOf(moneyline: string): number {
  const { returned, staked } = readQuotedOdds(
    Number(moneyline).toString().replace(/^\d/, '+$&'),
  ) as ExactOdds;
  return returned / staked;
}

describeNeeding(['shared'], 'recorded games', () => {
  const rows = rowsOf('sportsbook/games.csv');
  const games = rows.map((row) => ({
    id: row.game_id,
    sport: row.league === 'NBA' ? 'basketball_nba' : 'americanfootball_nfl',
    home: row.home_team,
    away: row.away_team,
    // Within half an hour of the start.
    startMs: Date.parse(row.kalshi_quote_ts),
  }));

  test("of Kalshi's real markets, none is matched to a wrong game or side", () => {
    const eventOf = (ticker: string) => ticker.replace(/-\w+$/, '');
    const byEvent = new Map(rows.map((row) => [eventOf(row.kalshi_home_ticker), row]));
    const markets = textOf('catalogues/kalshi-markets.jsonl.gz')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const expected = markets.flatMap(({ ticker }) => {
      const row = byEvent.get(eventOf(ticker));
      return row ? `${ticker} ${row.game_id} ${ticker === row.kalshi_home_ticker ? 'home' : 'away'}` : [];
    });
    const found = markets.flatMap(({ ticker, title, yes_sub_title: yes, rules_primary: rules }) => {
      const match = matchGame({ id: `kalshi:${ticker}`, title: `${title}: ${yes}`, rules }, games);
      return match ? `${ticker} ${match.gameId} ${match.pick.side}` : [];
    });
    expect(found.filter((match) => !expected.includes(match))).toEqual([]);
    expect([markets.length, expected.length, found.length]).toEqual([2_622, 608, 600]);
  });

  test('the consensus before 58 NFL games scores as the manual says', () => {
    const lines = Map.groupBy(rowsOf('sportsbook/moneylines.csv.gz'), (line) => line.game_id);
    const played = rows.filter(({ league }) => league === 'NFL');
    const brierOf = (probabilityOf: (row: any) => number) =>
      (
        played.reduce((sum, row) => sum + (probabilityOf(row) - row.home_win) ** 2, 0) / played.length
      ).toFixed(4);
    const oddsOf = (id: string): BookOdds[] =>
      lines.get(id)!.map((line) => ({
        ...{ book: line.bookmaker, kind: 'h2h', atMs: 0 },
        odds: { home: decimalOf(line.home_moneyline), away: decimalOf(line.away_moneyline) },
      }));
    const scores = devigMethods.map((method) =>
      brierOf(({ game_id: id }) => {
        const game = { sport: 'americanfootball_nfl', startMs: 1, readAtMs: 0, odds: oddsOf(id) };
        return consensusOf({ side: 'home' }, game, method)!.probability;
      }),
    );
    const kalshi = brierOf((row) => (Number(row.kalshi_home_bid) + Number(row.kalshi_home_ask)) / 2);
    expect([played.length, kalshi, ...scores]).toEqual([58, '0.2256', '0.2243', '0.2252', '0.2249']);
  });
});
