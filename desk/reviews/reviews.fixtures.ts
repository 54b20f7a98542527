import { expect } from 'vitest';
import { runsOf } from '#core/company.fixtures.ts';
import type { Api } from '#testing/api.ts';
import { openFund, writeQuotes } from '#testing/desk.ts';
import type { TestInstance } from '#testing/instance.ts';

const batch = (letter: string) => Array.from({ length: 30 }, (_, index) => `kalshi:${letter}${index}`);

/** All are quoted at 49¢, and one in three pays. The early ones settle long before the late ones. */
export const [EARLY, LATE, STILL_OPEN] = [batch('E'), batch('L'), 'kalshi:OPEN'];
const SETTLES_AT = { early: 3, late: 900 };

function quotesOf(markets: string[], settlesAt: number, second: number) {
  if (second === 0) return markets.map((market) => ({ market }));
  return second === settlesAt
    ? markets.map((market, index) => ({ market, result: index % 3 === 0 ? 'yes' : 'no' }))
    : [];
}

/** A paused fund whose clock all but stands until `settle` moves it. */
export async function openSeason(vigil: TestInstance) {
  const tape = writeQuotes(
    vigil.dataDir,
    (second) => [
      ...quotesOf(EARLY, SETTLES_AT.early, second),
      ...quotesOf(LATE, SETTLES_AT.late, second),
      { market: STILL_OPEN },
    ],
    20_000,
  );
  const company = await openFund(vigil.api, { recordings: [tape], strategies: [], speed: 0.001 });
  await expect.poll(async () => (await company.list('/markets')).filter(({ bid }) => bid).length).toBe(61);
  const agents = await company.list('/agents');
  const [ceo, quant] = ['ceo', 'quant'].map((name) => agents.find(({ role }) => role === name));
  for (const { id } of [ceo, quant]) await company.patch(`/agents/${id}`, { heartbeats: [] });
  return { company, ceo, quant };
}

export async function settle(company: Api, markets: string[]): Promise<void> {
  await company.patch('/desk', { speed: markets === EARLY ? 10 : 1_000 });
  await expect
    .poll(async () => (await company.get(`/markets/${markets.at(-1)}`)).status, {
      timeout: 30_000,
      interval: 50,
    })
    .toBe('settled');
  await company.patch('/desk', { speed: 0.001 });
}

/** Wakes an agent, and waits for that run to succeed. */
export async function runAgain(company: Api, agent: { id: string }) {
  const [{ id: last } = { id: '' }] = await runsOf(company, agent);
  await company.post(`/agents/${agent.id}/wake`);
  return runFor(company, agent, 'manual', last);
}

export async function runFor(company: Api, agent: { id: string }, reason: string, after = '') {
  const isIt = (run) => run.finishedAt && run.id > after && run.wakes.some((wake) => wake.reason === reason);
  const run = await company.find(`/runs?agentId=${agent.id}`, isIt, 60_000);
  expect(run, run.summary).toMatchObject({ status: 'succeeded' });
  return run;
}

const BOLD = `
import { defineStrategy } from 'vigil-desk/strategy';
export default defineStrategy({
  name: 'bold',
  params: { weight: { default: 1, min: 0, max: 1 } },
  price: ({ book, params }) => ({ probability: book.mid + params.weight * 0.46, reason: 'A hunch.' }),
});`;

/** Has the built-in quant run, with capital, a strategy that says 95% of everything, and then be proved wrong. */
export async function badBuiltInQuant(vigil: TestInstance) {
  const season = await openSeason(vigil);
  const { company, quant } = season;
  await company.post('/strategies', { source: BOLD });
  await company.put('/strategies/bold/capital', { capital: '250' });
  await company.post(`/agents/${quant.id}/resume`);
  await runAgain(company, quant);
  await settle(company, EARLY);
  return season;
}

/** Waits for the round that incumbent and successor each make as a shadow begins. */
export async function firstRounds(company: Api) {
  const succession = await company.find('/successions');
  for (const id of [succession.incumbentId, succession.successorId]) await runFor(company, { id }, 'shadow');
  return { succession, successor: await company.get(`/agents/${succession.successorId}`) };
}
