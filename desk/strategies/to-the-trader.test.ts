import { expect, test } from 'vitest';
import type { Api } from '#testing/api.ts';
import { expectSoundRecords, openFund, writeQuotes, type Quote } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { confirmPair } from '#testing/pairs.ts';
import { bookOf, openPaperDesk, quoted, startVenue } from '#testing/venues.ts';
import { fileOf, priceNow, resume } from './strategies.fixtures.ts';

const vigil = useInstance();
const [K, P] = ['kalshi:K', 'polymarket:P'];

const fundOn = (quotes: Quote[], strategies: object[]) =>
  openFund(vigil.api, { recordings: [writeQuotes(vigil.dataDir, () => quotes)], strategies, speed: 2 });
const completed = (company: Api) => company.find('/baskets', ({ status }) => status === 'complete');

test.each([
  { inverted: false, twin: { bid: 0.47, ask: 0.49 }, hedge: 'no' },
  { inverted: true, twin: { bid: 0.51, ask: 0.53 }, hedge: 'yes' },
])(
  'confirming a pair is all that cross-venue needs to buy YES and the twin’s $hedge',
  async (pair) => {
    const quotes = [
      { market: K, bid: 0.38, ask: 0.4 },
      { market: P, ...pair.twin },
    ];
    const company = await fundOn(quotes, [{ name: 'cross-venue', capital: '150' }]);
    expect(await priceNow(company, K)).toEqual([]);
    await resume(company, 'quant', 'trader');
    await confirmPair(company, K, P, pair.inverted);

    const { strategy, hedged } = await completed(company);
    expect(strategy).toBe('cross-venue');
    const { positions } = await company.get('/portfolio');
    expect(positions.map(({ market, outcome, size }) => [market, outcome, size]).sort()).toEqual([
      [K, 'yes', hedged],
      [P, pair.hedge, hedged],
    ]);
    await expectSoundRecords(company);
  },
  60_000,
);

test("a plug-in's basket of related markets waits in shadow, and is bought once it has capital", async () => {
  const quotes = ['kalshi:A', 'kalshi:B'].map((market) => ({ market, event: 'E', bid: 0.42, ask: 0.44 }));
  const company = await fundOn(quotes, []);
  await resume(company, 'quant', 'trader');
  const body = `const all = [input, ...input.related];
    return { legs: all.map(({ market }) => ({ market: market.id, outcome: 'yes', price: 0.45 })), reason: 'One wins.' };`;
  const { version } = await company.post('/strategies', { source: fileOf('both', body) });
  expect(await company.find('/basket-ideas')).toMatchObject({ strategy: 'both', version, shadow: true });
  expect(await company.list('/baskets')).toEqual([]);

  await company.send('PUT', '/strategies/both/capital', { capital: '100' });
  const { ideaId } = await completed(company);
  expect(await company.get(`/basket-ideas/${ideaId}`)).toMatchObject({ version, shadow: false });
}, 60_000);

test('a move at a prices-only venue has its twin priced, and that leg is bought', async () => {
  const [kalshi, polymarket] = [await startVenue('kalshi'), await startVenue('polymarket')];
  const company = await openPaperDesk(vigil, kalshi);
  const pricesOnly = { use: 'prices', endpoint: polymarket.url, simulated: true };
  await company.patch('/venues/polymarket', { ...pricesOnly, watchlist: [polymarket.market], filters: [] });
  for (const { market } of [kalshi, polymarket]) await quoted(company, market);
  await company.send('PUT', '/strategies/cross-venue/capital', { capital: '100' });
  for (const role of ['quant', 'trader']) await company.post('/agents', { name: role, role });
  await confirmPair(company, kalshi.market, polymarket.market);
  await company.find(
    '/runs',
    ({ wakes, finishedAt }) => finishedAt && wakes.some(({ reason }) => reason === 'pair-confirmed'),
  );

  polymarket.control.setBook(polymarket.market, bookOf('0.62', '0.64'));
  const moved = await company.find(
    '/runs',
    ({ wakes, finishedAt }) => finishedAt && wakes.some(({ reason }) => reason === 'price-move'),
  );
  expect(moved.summary).toContain('Looked at 2 markets');
  expect(await company.find('/orders', ({ status }) => status === 'filled')).toMatchObject({
    market: kalshi.market,
    outcome: 'yes',
    strategy: 'cross-venue',
  });
}, 60_000);
