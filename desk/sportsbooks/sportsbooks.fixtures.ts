import { expect, onTestFinished } from 'vitest';
import { startOddsSimulator } from '#connectors/simulators/odds/index.ts';
import type { Api } from '#testing/api.ts';

export async function put(company: Api, route: string, body: object) {
  const reply = await company.send('PUT', route, body);
  expect(reply.status, JSON.stringify(reply.body)).toBe(200);
  return reply.body;
}

export const testGame = (changes = {}) => ({
  id: 'game',
  sport: 'basketball_nba',
  home: 'Boston Celtics',
  away: 'Denver Nuggets',
  startMs: Date.now() + 86_400_000,
  homeChance: 0.6,
  ...changes,
});

/** Points a desk at a simulator of The Odds API, which lists one game. */
export async function startOdds(company: Api, settings: object = {}) {
  const odds = await startOddsSimulator();
  onTestFinished(() => odds.close());
  odds.state.games = [testGame()];
  await company.patch('/sportsbooks', { endpoint: odds.url, sports: ['basketball_nba'], ...settings });
  return odds;
}
