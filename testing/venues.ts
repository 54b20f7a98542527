import { randomBytes } from 'node:crypto';
import { expect, onTestFinished } from 'vitest';
import type { SimulatorOptions } from '#connectors/simulators/common/options.ts';
import { startKalshiSimulator } from '#connectors/simulators/kalshi/index.ts';
import { startPolymarketSimulator } from '#connectors/simulators/polymarket/index.ts';
import type { Venue } from '#markets/venues.ts';
import fund from '../templates/prediction-market-fund.json' with { type: 'json' };
import type { Api } from './api.ts';
import type { TestInstance } from './instance.ts';
import { queryOnce } from './postgres.ts';

const level = (price: string, size: string) => ({ price, size });
export const bookOf = (bid: string, ask: string, size = '10000') => ({
  bids: [level(bid, size)],
  asks: [level(ask, size)],
});

/** A still venue for one test, with one market quoted 0.48 to 0.50. */
export async function startVenue(venue: Venue, options: SimulatorOptions = {}) {
  const settings = { moving: false, faultDelayMs: 500, ...options };
  const simulator = await (venue === 'kalshi'
    ? startKalshiSimulator(settings)
    : startPolymarketSimulator(settings));
  onTestFinished(() => simulator.close());
  const { url, control } = simulator;
  const market = control.markets().find(({ status }) => status === 'open')!.marketId;
  control.setBook(market, bookOf('0.48', '0.50'));
  const key: { privateKey: string; keyId?: string } =
    'keyId' in simulator
      ? { keyId: simulator.keyId as string, privateKey: (simulator as any).privateKey }
      : { privateKey: `0x${randomBytes(32).toString('hex')}` };
  return { venue, url, control: control as any, market, key };
}

export type TestVenue = Awaited<ReturnType<typeof startVenue>>;

/** A desk outlives its test, so it is cut off from the venue, and gives up its account. */
function disconnectAfterTest(vigil: TestInstance, company: Api): Api {
  const where = `where company_id = '${company.companyId}'`;
  const statements = `update desks set venues_version = venues_version + 1 ${where}; update desk_venues set use = 'off', account = null ${where}`;
  onTestFinished(async () => void (await queryOnce(vigil.databaseUrl, statements)));
  return company;
}

export const quoted = (company: Api, market: string) =>
  company.find('/markets', ({ id, bid }) => id === market && bid);

export const venueOn = async (company: Api, venue: string) =>
  (await company.get('/venues')).items.find((each) => each.venue === venue);

/** With no agents, so that only the test trades. */
export async function openPaperDesk(vigil: TestInstance, at: TestVenue, settings: object = {}): Promise<Api> {
  const own = { endpoint: at.url, simulated: true, watchlist: [at.market], ...settings };
  const venues = { kalshi: { use: 'off' }, polymarket: { use: 'off' }, [at.venue]: own };
  const template = { ...fund, agents: [], desk: { ...fund.desk, mode: 'paper', venues } };
  return disconnectAfterTest(
    vigil,
    vigil.api.inCompany((await vigil.api.post('/imports', { template, approve: true })).companyId),
  );
}

export async function setKey(company: Api, { venue, key }: Pick<TestVenue, 'venue' | 'key'>): Promise<void> {
  const { status, body } = await company.send('PUT', `/venues/${venue}/key`, key);
  expect(status, JSON.stringify(body)).toBe(200);
}

export async function readyToTrade(company: Api, at: TestVenue): Promise<void> {
  const isReady = async () => {
    const { status } = await venueOn(company, at.venue);
    return status?.feed === 'streaming' && status.hold === undefined;
  };
  await expect.poll(isReady, { interval: 100 }).toBe(true);
  await quoted(company, at.market);
}

export async function goLive(
  vigil: TestInstance,
  paper: Api,
  at: TestVenue,
  existingPositions = 'adopt',
): Promise<Api> {
  let reply;
  const attempt = async () =>
    (reply = await paper.send('POST', '/desk/go-live', { confirm: 'go live', existingPositions })).body.error
      ?.message ?? '';
  await expect.poll(attempt, { interval: 500 }).not.toContain('has just traded');
  expect(reply.status, JSON.stringify(reply.body)).toBe(201);
  const { companyId } = reply.body;
  await paper.patch(`/venues/${at.venue}`, { use: 'off' });
  const company = disconnectAfterTest(vigil, vigil.api.inCompany(companyId));
  await readyToTrade(company, at);
  return company;
}

/** Goes live as a person would, and then lets orders through without approval. */
export async function openLiveDesk(vigil: TestInstance, at: TestVenue): Promise<Api> {
  const paper = await openPaperDesk(vigil, at);
  await setKey(paper, at);
  const company = await goLive(vigil, paper, at);
  await company.patch('/desk/limits', { approvalPerEvent: '0.1', approvalPerDesk: '0.5' });
  return company;
}

export const restingLive = () => ({
  type: 'rest',
  price: '0.40',
  expiresAt: new Date(Date.now() + 600_000).toISOString(),
});

/** The ledger has the cash and positions of the venue's own books. */
export async function expectAgreement(company: Api, at: TestVenue): Promise<void> {
  const sizes = (positions) =>
    positions.map((each) => `${each.market ?? each.marketId} ${each.outcome} ${Number(each.size)}`).sort();
  const gap = async () => {
    const [ours, theirs] = [await company.get('/portfolio'), at.control.records()];
    return {
      cash: Number(ours.cash) - Number(theirs.cash),
      positions: sizes(ours.positions).join() === sizes(theirs.positions).join(),
    };
  };
  await expect.poll(gap, { timeout: 25_000, interval: 100 }).toEqual({ cash: 0, positions: true });
  expect(await company.get('/ledger/verification')).toEqual({ balanced: true, problems: [] });
}
