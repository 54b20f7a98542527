import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import fund from '../templates/prediction-market-fund.json' with { type: 'json' };
import type { Api } from './api.ts';

export const TAPE_START_MS = Date.parse('2026-05-04T10:00:00Z');

export interface Quote {
  market: string;
  bid?: number;
  ask?: number;
  size?: number;
  event?: string;
  result?: string;
}

/** A quote file with a row each second for each market. `quotesAt` gives the rows of one second. */
export function writeQuotes(folder: string, quotesAt: (second: number) => Quote[], seconds = 1_200): string {
  const rows = ['time,market,bid,ask,bid_size,ask_size,event,result'];
  for (let second = 0; second < seconds; second++) {
    const time = new Date(TAPE_START_MS + second * 1_000).toISOString();
    for (const { market, bid = 0.48, ask = 0.5, size = 100_000, event = '', result = '' } of quotesAt(
      second,
    )) {
      rows.push([time, market, bid, ask, size, size, event, result].join(','));
    }
  }
  const file = path.join(folder, `${randomUUID()}.csv`);
  writeFileSync(file, `${rows.join('\n')}\n`);
  return file;
}

export const steady =
  (...markets: string[]) =>
  () =>
    markets.map((market) => ({ market }));

/** Imports the fund, paused unless told otherwise, and waits until its desk has a price. */
export async function openFund(api: Api, desk: object, { paused = true } = {}): Promise<Api> {
  const template = { ...fund, desk: { ...fund.desk, speed: 10, ...desk } };
  const company = api.inCompany((await api.post('/imports', { template, paused, approve: true })).companyId);
  // A desk cannot be removed, but it can be kept from loading the machine for the tests that follow.
  onTestFinished(
    async () => void (await company.send('PATCH', '/desk', { speed: 0.001 }).catch(() => undefined)),
  );
  await company.find('/markets', (market) => market.bid);
  return company;
}

export function order(market: string, size: number | string, changes: object = {}) {
  const terms = { market, outcome: 'yes', side: 'buy', price: '0.50', size: String(size) };
  return { clientId: randomUUID(), ...terms, reason: 'A test.', ...changes };
}

export const resting = {
  type: 'rest',
  price: '0.40',
  expiresAt: new Date(TAPE_START_MS + 3_600_000).toISOString(),
};

export const codesOf = (proposal) => proposal.denials.map(({ code }) => code);

export async function expectStatus(company: Api, route: string, status: string): Promise<any> {
  await expect.poll(async () => (await company.get(route)).status).toBe(status);
  return company.get(route);
}

/** Places an order that needs no approval, and waits until it has filled. */
export async function trade(company: Api, proposal: object): Promise<any> {
  const verdict = await company.post('/proposals', proposal);
  expect(verdict).toMatchObject({ status: 'accepted', denials: [] });
  return expectStatus(company, `/orders/${verdict.orderId}`, 'filled');
}

export async function expectSoundRecords(company: Api): Promise<void> {
  expect(await company.get('/ledger/verification')).toEqual({ balanced: true, problems: [] });
  expect(await company.get('/audit/verification')).toMatchObject({ whole: true, problem: null });
}
