import { expect, test } from 'vitest';
import { levels, startVenue } from '../simulator.fixtures.ts';

const BOTH = 'version=v1&version=v2';

test('Gamma hides Protocol V2 and closed markets unless asked, and ignores a misspelt filter', async () => {
  const { read, market } = await startVenue();
  const count = async (query) => (await read(`/gamma/markets/keyset?${query}`)).markets.length;
  const one = market.conditionId;
  const queries = ['', BOTH, 'closed=true', `condition_ids=${one}`, `condition_id=${one}`];
  expect(await Promise.all(queries.map(count))).toEqual([10, 12, 3, 1, 10]);
});

test('Gamma pages by after_cursor alone', async () => {
  const { read } = await startVenue();
  const path = `/gamma/markets/keyset?${BOTH}&limit=7&order=volume24hr&ascending=false`;
  const first = await read(path);
  expect(first.markets[0].volume24hr).toBeGreaterThan(first.markets[6].volume24hr);
  expect(await read(`${path}&cursor=${first.next_cursor}`)).toEqual(first);
  const last = await read(`${path}&after_cursor=${first.next_cursor}`);
  expect(last).not.toHaveProperty('next_cursor');
  expect(new Set([...first.markets, ...last.markets].map(({ id }) => id)).size).toBe(12);
  expect((await read('/gamma/markets?offset=2001')).error).toMatch('offset too large');
});

test('only the positionIds of a Protocol V2 market have books', async () => {
  const { read } = await startVenue();
  const [{ positionIds, clobTokenIds }] = (await read('/gamma/markets/keyset?version=v2')).markets;
  expect((BigInt(positionIds[1]) >> 40n) % 2n ** 64n).toBe(0n);
  expect(await read(`/book?token_id=${positionIds[0]}`)).toMatchObject({ version: 'v2' });
  expect((await read(`/book?token_id=${JSON.parse(clobTokenIds)[0]}`)).error).toMatch('No orderbook');
});

test('tags and series lead to their events', async () => {
  const { read } = await startVenue();
  const [series] = await read('/gamma/series?slug=simvote');
  const { events } = await read(`/gamma/events/keyset?series_id=${series.id}`);
  expect(events).toMatchObject([{ negRisk: true, tags: [{ slug: 'politics' }], markets: [{}, {}, {}] }]);
  const tag = await read('/gamma/tags/slug/weather');
  const { markets } = await read(`/gamma/markets/keyset?tag_id=${tag.id}`);
  expect(markets.map(({ slug }) => slug)).toEqual(['simsnow-s1-y', 'simfog-s1-y']);
});

test('the NO book mirrors the YES book, best last, and the BUY price is the bid', async () => {
  const { read, market } = await startVenue();
  expect(await read(`/book?token_id=${market.tokens.no}`)).toMatchObject({
    bids: levels('100@0.44', '100@0.48'),
    asks: levels('100@0.5'),
    last_trade_price: '',
  });
  expect(await read(`/price?side=BUY&token_id=${market.tokens.no}`)).toEqual({ price: '0.48' });
});

test('a 50/50 result reads the same on Gamma, the CLOB and the Data API', async () => {
  const { read, control, market } = await startVenue();
  control.settle(market.marketId, '0.5');
  expect(await read(`/gamma/markets/slug/${market.slug}`)).toMatchObject({
    closed: true,
    outcomePrices: '["0.5", "0.5"]',
    umaResolutionStatus: 'resolved',
    closedTime: expect.stringMatching(/^\S+ \S+\+00$/),
  });
  expect(await read(`/markets/${market.conditionId}`)).toMatchObject({ is_50_50_outcome: true });
  expect((await read(`/data-api/v2/resolutions?condition_id=${market.conditionId}`)).data).toMatchObject([
    { status: 'resolved', payouts: [500_000, 500_000] },
  ]);
});

test('history pages, stops at the result, and refuses long ranges and the old routes', async () => {
  const { read, control } = await startVenue();
  const { tokens, slug } = control.markets().find(({ status }) => status === 'settled');
  const path = `/data-api/v2/prices-history?token_id=${tokens.yes}`;
  const first = await read(`${path}&interval=max`);
  const second = await read(`${path}&interval=max&cursor=${first.pagination.next_cursor}`);
  expect(second.data[0].timestamp).toBe(first.data.at(-1).timestamp + 60);
  const { data } = await read(`${path}&interval=max&bucket_seconds=3600`);
  expect(data.at(-1).timestamp * 1_000).toBe(Date.parse((await read(`/gamma/markets/slug/${slug}`)).endDate));
  expect((await read(`${path}&start=1`)).error).toMatch('15 days');
  expect((await read('/data-api/positions')).error).toMatch('retired');
});

test('moving markets settle on schedule, are replaced, and pay by themselves', async () => {
  const { control } = await startVenue({ moving: true });
  const race = control.markets().find(({ slug }) => slug === 'simsnail-r1-y');
  control.openWallet(`0x${'1'.repeat(40)}`, 'deposit');
  for (const outcome of ['yes', 'no']) control.misstatePosition(race.marketId, outcome, '10');
  control.setConditions({ clockAheadMs: 360_000 });
  await expect.poll(() => control.records().cash, { timeout: 10_000 }).toBe('5010');
  const races = control.markets().filter(({ slug }) => slug.startsWith('simsnail'));
  expect(races.map(({ status }) => status)).toEqual(['settled', 'open']);
}, 15_000);
