import { describe, expect, test } from 'vitest';
import { serve } from '#base/guarded-fetch/server.fixtures.ts';
import { finishedRun, hire, logOf, newPerson, query, refusal, runningAgent } from '#core/company.fixtures.ts';
import type { Api } from '#testing/api.ts';
import { openFund } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { goLive, setKey } from '#testing/venues.ts';
import fund from '../../templates/prediction-market-fund.json' with { type: 'json' };
import {
  CELTICS,
  expectRest,
  LAKERS,
  makeDue,
  openNewsDesk,
  publish,
  readAgain,
  refuseLookUps,
} from './research.fixtures.ts';
import { isOutside } from './waiting.ts';

const vigil = useInstance();
const KEY = 'a-made-up-search-key';
const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3_600_000);
const headlinesOf = async (company: Api) => (await company.list('/news')).map(({ headline }) => headline);

async function runResearch(company: Api) {
  const agent = await hire(company, { name: 'Research', role: 'research', runtime: { kind: 'builtin' } });
  await company.post(`/agents/${agent.id}/wake`);
  const run = await finishedRun(company, agent, ({ wakes }) => wakes[0].reason === 'manual');
  expect(run.status).toBe('succeeded');
  return (await logOf(company, run)).map(({ text }) => text).join('\n');
}

test('Research reads a feed, and raises signals with their source from what is fresh and about a market', async () => {
  const { company } = await openNewsDesk(vigil);
  const items = [
    { title: 'Lakers beat Celtics', link: 'https://wire.example/game' },
    { title: 'Celtics dominate Lakers', at: hoursAgo(2) },
    { title: 'Celtics triumph over Lakers', at: null },
    { title: 'Celtics surge past Lakers', at: hoursAgo(-48) },
    { title: 'Harvest fails' },
  ];
  const { id } = await publish(company, items);
  expect(await runResearch(company)).toContain('Wire: 5 new items');

  const signals = await company.list('/signals');
  expect(Object.fromEntries(signals.map(({ market, direction }) => [market, direction]))).toEqual({
    [LAKERS]: 'yes',
    [CELTICS]: 'no',
  });
  const signal = { source: { name: 'Wire', url: 'https://wire.example/game' }, author: { name: 'Research' } };
  expect(signals).toMatchObject([signal, signal]);
  expect(await company.get(`/news/${signals[0].newsId}`)).toMatchObject({
    sentiment: 2,
    markets: [LAKERS, CELTICS],
    marketTitles: ['Lakers vs Celtics: Lakers', 'Lakers vs Celtics: Celtics'],
  });
  expect(await company.list('/news?only=linked')).toHaveLength(4);

  // What a person's read brings wakes Research, and a flood of it is cut short.
  for (let game = 0; game < 9; game++) items.push({ title: `Lakers beat Celtics in game ${game}`, at: null });
  await readAgain(vigil, company, id);
  await company.find('/runs', ({ summary }) => summary?.endsWith('raised 8 signals.'));
  expect(await company.list(`/signals?market=${LAKERS}`)).toHaveLength(5);
});

test('a feed is asked conditionally and not too often, and repeats are dropped', async () => {
  const { company } = await openNewsDesk(vigil);
  const items = [{ title: 'One', link: 'https://wire.example/1', guid: '1' }];
  const { id, requests } = await publish(company, items);
  const replies = await Promise.all([1, 2].map(() => company.send('POST', `/feeds/${id}/read`)));
  expect(replies.find(({ status }) => status !== 200)).toEqual(refusal(409, 'too soon'));
  expectRest(replies.find(({ status }) => status === 200)!.body, 5);
  expect(await runResearch(company)).not.toContain('Wire');
  expect(requests).toHaveLength(1);

  expect(await readAgain(vigil, company, id)).toMatchObject({ added: 0, problem: null });
  expect(requests[1]!.headers).toMatchObject({
    'if-none-match': '"1"',
    'if-modified-since': new Date(0).toUTCString(),
    'user-agent': expect.stringContaining('vigil'),
  });
  items[0]!.title = 'One, edited';
  items.push({ title: 'Two', link: 'https://wire.example/2', guid: '2' });
  expect(await readAgain(vigil, company, id)).toMatchObject({ added: 1 });
  const other = await publish(company, [
    { title: 'TWO!' },
    { title: 'Uno', link: 'https://wire.example/1?utm_medium=x' },
    { title: 'Three' },
  ]);
  await company.post(`/feeds/${other.id}/read`);
  items.push({ title: 'Four, on the page of Two', link: items[1]!.link, guid: '4' });
  await readAgain(vigil, company, id);
  await company.delete(`/feeds/${id}`);
  expect(await headlinesOf(company)).toEqual(['Four, on the page of Two', 'Three', 'Two', 'One']);
});

test('a failing feed says why and is left for longer each time, and a server is given the rest that it asks for', async () => {
  const { company } = await openNewsDesk(vigil);
  const answers = [
    [500],
    [404],
    [200],
    [429, { 'retry-after': '7200' }],
    [304, { 'cache-control': 'max-age=1200' }],
  ] as const;
  const { url, requests } = await serve((_request, response) => {
    const [status, headers] = answers[requests.length - 1]!;
    response.writeHead(status, headers).end('<html>');
  });
  const { id } = await company.post('/feeds', { url, ownNetwork: true });
  for (const [words, minutes] of [
    ['answered 500', 10],
    ['404: Not Found', 20],
    ['a web page', 40],
    ['429', 120],
  ] as const) {
    const feed = await readAgain(vigil, company, id);
    expect(feed).toMatchObject({ problem: expect.stringContaining(words), readAt: null });
    expectRest(feed, minutes);
  }
  expect(await company.send('POST', `/feeds/${id}/read`)).toEqual(refusal(409, 'Try in 120 minutes'));
  const mended = await readAgain(vigil, company, id);
  expect(mended).toMatchObject({ problem: null, failures: 0 });
  expectRest(mended, 20);
});

test('the desk keeps its newest 5,000 items, and any that a signal rests on', async () => {
  const { company } = await openNewsDesk(vigil);
  const items = [{ title: 'Dropped' }, { title: 'Cited' }];
  const { id } = await publish(company, items);
  await company.post(`/feeds/${id}/read`);
  const newsId = (await company.find('/news', ({ headline }) => headline === 'Cited')).id;
  await company.post('/signals', {
    market: LAKERS,
    key: 'k',
    kind: 'news',
    direction: 'yes',
    strength: 1,
    summary: 'A.',
    newsId,
  });
  await query(
    vigil,
    `insert into news (id, company_id, key, at, headline, summary, source, markets)
     select ('f' || lpad(to_hex(n), 31, '0'))::uuid, '${company.companyId}', n, '2020-01-01', 'Filler', '', '', '{}' from generate_series(1, 4999) n`,
  );
  const kept = async () =>
    (
      await query(
        vigil,
        `select headline from news where company_id = '${company.companyId}' and headline <> 'Filler' order by id`,
      )
    ).map(({ headline }) => headline);
  for (const title of ['Third', 'Fourth']) {
    items.push({ title });
    expect(await readAgain(vigil, company, id)).toMatchObject({ added: 1 });
    expect(await kept()).toEqual(['Cited', title]);
  }
});

test('only the operator can allow a private address, and no agent can choose any', async () => {
  const { company } = await openNewsDesk(vigil);
  const { url, requests, id } = await publish(company, []);
  const feed = { url: `${url}/other` };
  const owner = (await newPerson(vigil, company, 'owner')).api;
  expect(await owner.send('POST', '/feeds', feed)).toEqual(refusal(400, 'only the operator can allow'));
  expect(await owner.send('POST', '/feeds', { ...feed, ownNetwork: true })).toEqual(refusal(403, 'operator'));
  expect(await owner.send('PUT', '/news-search', { ...feed, key: KEY })).toEqual(refusal(403, 'operator'));

  const agent = await runningAgent(vigil, company, { role: 'research' });
  for (const [method, path] of [
    ['POST', '/feeds'],
    ['PUT', '/news-search'],
    ['DELETE', `/feeds/${id}`],
  ] as const)
    expect(await agent.api.send(method, path, { ...feed, ownNetwork: true })).toEqual(
      refusal(403, 'Only a person'),
    );
  expect(await agent.api.send('POST', `/feeds/${id}/read`, feed)).toEqual(
    refusal(400, 'url: is not a known field'),
  );
  // Its role's routine has read the feed that a person added, and nothing else.
  expect(requests.map((request) => request.url)).toEqual(['/']);
  await query(vigil, `update feeds set held_until = '2020-01-01' where id = '${id}'`);
  expect(await agent.api.send('POST', `/feeds/${id}/read`)).toEqual(refusal(409, 'too soon'));
  await agent.finish();

  const stranger = await openFund(vigil.api, {});
  expect(await stranger.send('POST', `/feeds/${id}/read`)).toEqual(refusal(404));
  expect(await stranger.send('DELETE', `/feeds/${id}`)).toEqual(refusal(404));
  expect(requests).toHaveLength(1);
});

test('an address is read as people paste it, and a bad one is refused by name', async () => {
  const company = await openFund(vigil.api, {});
  expect(await company.post('/feeds', { url: ' www.wire.example/rss#top ' })).toMatchObject({
    url: 'https://www.wire.example/rss',
    name: 'wire.example',
  });
  for (const [url, status, words] of [
    ['feed://WWW.wire.example/rss', 409, 'already has this feed'],
    ['two words', 400, 'url: must be a web address'],
    ['ftp://wire.example/', 400, 'only http and https'],
    ['https://me:secret@wire.example/', 400, 'user name or a password'],
  ] as const)
    expect(await company.send('POST', '/feeds', { url })).toEqual(refusal(status, words));
  for (let count = fund.research.feeds.length + 1; count < 50; count++)
    await company.post('/feeds', { url: `wire.example/${count}` });
  expect(await company.send('POST', '/feeds', { url: 'wire.example/more' })).toEqual(
    refusal(409, 'at most 50'),
  );
});

test('the search asks for the markets within its budget, and its key goes only to the service', async () => {
  const { company, at } = await openNewsDesk(vigil);
  const found = {
    source: { name: 'The Post' },
    title: 'Lakers beat Celtics',
    description: null,
    url: 'https://post.example/1',
    publishedAt: new Date(),
  };
  const { url, requests } = await serve((request, response) => {
    const key = request.headers['x-api-key'];
    if (key === 'a-redirected-key') response.writeHead(302, { location: '/elsewhere' }).end();
    else if (key === KEY)
      response.end(JSON.stringify({ status: 'ok', articles: [found, { title: '[Removed]' }, 7] }));
    else response.writeHead(401).end(JSON.stringify({ code: 'apiKeyInvalid', message: `No ${String(key)}` }));
  });
  const settings = { url, ownNetwork: true, queries: ['tariffs'], requestsPerDay: 24 };
  const set = (changes = {}) => company.send('PUT', '/news-search', { ...settings, ...changes });
  expect(await set()).toEqual(refusal(400, 'key: is required'));
  const { id } = (await set({ key: `${KEY}-mistyped` })).body;
  expect((await company.post(`/feeds/${id}/read`)).problem).toMatch(/401: the key is not valid\.$/);
  await set({ key: 'a-redirected-key' });
  expect((await company.post(`/feeds/${id}/read`)).problem).toContain('not followed');

  await set({ key: ` ${KEY}\n` });
  const log = await runResearch(company);
  const asked = new URL(requests[2]!.url!, url).searchParams.get('q')!.split(' OR ');
  expect(asked).toEqual(expect.arrayContaining(['(tariffs)', '("celtics" AND "lakers")']));
  expect(await company.list(`/signals?market=${LAKERS}`)).toMatchObject([{ source: { name: 'The Post' } }]);
  expect(await headlinesOf(company)).toEqual([found.title]);

  expectRest((await set({ requestsPerDay: 48 })).body, 30);
  expect(await company.send('POST', `/feeds/${id}/read`)).toEqual(refusal(409, 'too soon'));
  expect(await set({ url: `${url}/moved` })).toEqual(refusal(400, 'key: is required'));
  const shown = await Promise.all(['/feeds', '/audit?limit=500', '/template'].map(company.get));
  expect(JSON.stringify([shown, log, requests.map((each) => each.url)])).not.toContain(KEY);

  await setKey(company, at);
  const next = await goLive(vigil, company, at);
  expect((await next.get('/template')).research).toEqual((await company.get('/template')).research);
  const copy = await next.find('/feeds', ({ search }) => search);
  expect(await next.post(`/feeds/${copy.id}/read`)).toMatchObject({
    added: 1,
    search: { requestsPerDay: 48 },
  });

  expect(await (await newPerson(vigil, company, 'quant')).api.send('DELETE', `/feeds/${id}`)).toEqual(
    refusal(403),
  );
  await company.delete(`/feeds/${id}`);
  expect(await query(vigil, `select name from secrets where company_id = '${company.companyId}'`)).toEqual([
    { name: 'kalshi key' },
  ]);
});

describe("the template's feeds", () => {
  test('are not looked up by a replay, or by a desk on simulators', async () => {
    const lookedUp = refuseLookUps();
    const { company: simulated } = await openNewsDesk(vigil);
    const { port } = await serve((_request, response) => response.end());
    const own = await simulated.post('/feeds', { url: `http://localhost:${port}/`, ownNetwork: true });
    expect((await simulated.post(`/feeds/${own.id}/read`)).problem).toContain('its name was not found');
    await makeDue(vigil, own.id);

    for (const [company, words] of [
      [await openFund(vigil.api, {}), 'Only a paper or live desk'],
      [simulated, 'no public venue'],
    ] as const) {
      await runResearch(company);
      const feeds = (await company.list('/feeds')).filter(({ ownNetwork }) => !ownNetwork);
      expect(feeds).toHaveLength(fund.research.feeds.length);
      for (const { id } of feeds)
        expect(await company.send('POST', `/feeds/${id}/read`)).toEqual(refusal(409, words));
    }
    expect(lookedUp).toEqual(['localhost', 'localhost']);
  });

  test.each([
    ['trade', 'production', false, true],
    ['prices', 'demo', true, true],
    ['trade', 'https://proxy.example.org', false, true],
    ['off', 'production', false, false],
    ['trade', 'https://simulator.example.org', true, false],
    ['trade', 'http://127.0.0.1:9000', false, false],
  ] as const)(
    'with a venue set to %s at %s (simulated: %s) are read: %s',
    (use, endpoint, simulated, isRead) => {
      expect(isOutside({ use, endpoint, simulated })).toBe(isRead);
    },
  );

  test('are exported as they were imported, without what only this instance allows', async () => {
    const research = { ...fund.research, search: { queries: ['tariffs'], requestsPerDay: 50 } };
    const { companyId } = await vigil.api.post('/imports', { template: { ...fund, research }, paused: true });
    const company = vigil.api.inCompany(companyId);
    const { url } = await publish(company, []);
    const sorted = research.feeds.toSorted((a, b) => (a.url < b.url ? -1 : 1));
    expect((await company.get('/template')).research).toEqual({ ...research, feeds: sorted });

    for (const [feeds, words] of [
      [[{ url }], /research\.feeds\[0]\.url: .* private network/],
      [[{ url, ownNetwork: true }], 'research.feeds[0].ownNetwork: is not a known field'],
      [[{ url: 'wire.example' }, { url: 'https://wire.example/' }], 'research.feeds[1].url: is listed twice'],
    ] as const)
      expect(
        await vigil.api.send('POST', '/imports', { template: { ...fund, research: { feeds } } }),
      ).toEqual(refusal(400, words));
  });
});
