import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { booksIn, eventsIn, folderWith } from '#connectors/recordings/recordings.fixtures.ts';
import { openFund, order, trade } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { addRecordCommand } from './record.ts';
import { idsWith, launchVigil, refusalOf, startVenues } from './venues.fixtures.ts';

const vigil = useInstance();
const book = (bid, ask) => ({ bids: [{ price: bid, size: '300' }], asks: [{ price: ask, size: '120.5' }] });
const booksSoFar = (out) => booksIn(out).catch(() => ({}));
const eventsSoFar = (out, kind) =>
  eventsIn(out).then(
    (events) => events.filter((event) => event.kind === kind),
    () => [],
  );

test('what both venues showed is read back, gaps and results too, and a desk trades on it', async () => {
  const { kalshi, polymarket, key, urls } = await startVenues();
  const sims = [kalshi, polymarket];
  const [ids, endingIds] = [0, 1].map((index) => sims.map((sim) => idsWith(sim, 'open')[index]));
  const setBooks = (bid, ask) =>
    sims.forEach((sim, index) => sim.control.setBook(ids[index], book(bid, ask)));
  const showing = (text) => Object.fromEntries(ids.map((id) => [id, text]));
  const out = folderWith({});

  setBooks('0.48', '0.50');
  const flags = [...urls, ...key, '--out', out, '--refresh', '1s', '--json'];
  const { child, ended } = launchVigil(['record', ...ids, ...endingIds, ...flags]);
  await expect.poll(() => booksSoFar(out)).toMatchObject(showing('300@0.48 | 120.5@0.50'));
  setBooks('0.47', '0.49');
  await expect.poll(() => booksSoFar(out)).toMatchObject(showing('300@0.47 | 120.5@0.49'));
  for (const sim of sims) sim.control.dropSockets();
  setBooks('0.46', '0.48');
  kalshi.control.settle(endingIds[0], '0.25');
  polymarket.control.settle(endingIds[1], '1');
  await expect.poll(() => eventsSoFar(out, 'settled')).toHaveLength(2);
  await expect.poll(() => booksSoFar(out)).toMatchObject(showing('300@0.46 | 120.5@0.48'));
  child.kill('SIGINT');

  const { code, stdout } = await ended;
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    file: path.join(out, readdirSync(out)[0]),
    markets: 4,
    results: 2,
  });
  expect((await eventsSoFar(out, 'gap')).map(({ marketId }) => marketId)).toEqual(
    expect.arrayContaining(ids),
  );
  const results = (await eventsSoFar(out, 'settled')).toSorted((a, b) => a.payout - b.payout);
  expect(results).toMatchObject([
    { marketId: endingIds[0], payout: 250_000, source: 'official' },
    { marketId: endingIds[1], payout: 1_000_000, source: 'official' },
  ]);
  const { title } = polymarket.control.markets().find(({ marketId }) => marketId === ids[1]);
  const listed = (await eventsSoFar(out, 'listed')).find(({ marketId }) => marketId === ids[1]);
  expect(listed.market).toMatchObject({ title, closeAtMs: expect.any(Number) });

  const company = await openFund(vigil.api, { recordings: [out], speed: 0.25 });
  await company.find('/markets', (market) => market.id === ids[0] && market.bid);
  await trade(company, order(ids[0], 10));
});

test('after kill -9 the file reads, and no later run overwrites it', async () => {
  const { kalshi, urls } = await startVenues();
  const [id] = idsWith(kalshi, 'open');
  kalshi.control.setBook(id, book('0.30', '0.33'));
  const file = path.join(folderWith({}), 'tape.jsonl.gz');
  const { child, ended } = launchVigil(['record', id, ...urls, '--out', file]);
  await expect.poll(() => booksSoFar(file)).toHaveProperty([id]);
  child.kill('SIGKILL');
  await ended;
  expect(await booksIn(file)).toEqual({ [id]: '300@0.30 | 120.5@0.33' });

  const before = readFileSync(file);
  expect(await refusalOf(addRecordCommand, [id, ...urls, '--out', file])).toContain('already exists');
  expect(readFileSync(file)).toEqual(before);
});

test('a filter chooses the markets, and --for ends the recording', async () => {
  const { urls } = await startVenues();
  const out = folderWith({});
  const filter = ['--venue', 'kalshi', '--series', 'SIMVOTE', '--max', '2'];
  const { code, stdout } = await launchVigil(['record', ...filter, ...urls, '--for', '1s', '--out', out])
    .ended;
  expect([code, stdout]).toEqual([0, expect.stringContaining('Markets: 2.')]);
  const vote = expect.stringMatching(/^kalshi:SIMVOTE-/);
  expect((await eventsSoFar(out, 'listed')).map(({ marketId }) => marketId)).toEqual([vote, vote]);
});

test('a name that matches nothing is refused, and leaves no file', async () => {
  const { urls } = await startVenues();
  const out = folderWith({});
  const refusal = await refusalOf(addRecordCommand, ['kalshi:NOTHING', ...urls, '--out', out]);
  expect(refusal).toMatch(/^No market matches\. .*NOTHING/);
  expect(readdirSync(out)).toEqual([]);
});

test.each([
  ['', 'Name a market'],
  ['RAIN', '"RAIN" should be kalshi:TICKER'],
  ['kalshi:A --venue polymarket', 'kalshi:A is not on polymarket'],
  ['kalshi:A --max 3', 'no filter is given'],
  ['--max 0', 'a whole number from 1 to 2500'],
  ['--venue other', 'kalshi, polymarket'],
  ['--volume-min lots', 'a number of contracts'],
  ['kalshi:A --for 10', 'a duration such as 90s'],
  ['kalshi:A --refresh 30d', 'from 1s to 1d'],
  ['kalshi:A --polymarket-url demo', 'It must be production or a URL'],
  ['kalshi:A --kalshi-url ftp://127.0.0.1', 'https, or http on this machine'],
  ['kalshi:A --kalshi-key-id a', 'Give both or neither'],
  ['kalshi:A --kalshi-key-id a --kalshi-key-file missing.pem', 'The Kalshi key cannot be used: ENOENT'],
])('record %s is refused', async (args, message) => {
  expect(await refusalOf(addRecordCommand, args.split(' ').filter(Boolean))).toContain(message);
});
