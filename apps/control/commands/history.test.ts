import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { parseDecimal } from '#base/money/index.ts';
import { inspectRecordings } from '#connectors/recordings/index.ts';
import { eventsIn, folderWith } from '#connectors/recordings/recordings.fixtures.ts';
import { runVigil } from '#testing/command.ts';
import { openFund, order, trade } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { addHistoryCommand } from './history.ts';
import { idsWith, launchVigil, refusalOf, startVenues } from './venues.fixtures.ts';

const DAY_MS = 86_400_000;
const vigil = useInstance();
const dayBefore = (days) => new Date(Date.now() - days * DAY_MS).toISOString().slice(0, 10);
const contentsOf = (folder) =>
  globSync('*.gz', { cwd: folder })
    .toSorted()
    .map((name) => [name, gunzipSync(readFileSync(path.join(folder, name))).toString()]);

/** Passes requests on to the Kalshi simulator, but after `allowed` for candles it leaves them to `otherwise`. */
async function startRelay(url) {
  const relay = { url: '', served: 0, stopped: 0, allowed: Infinity, otherwise: (_reply) => {} };
  const server = createServer((incoming, reply) => {
    if (incoming.url.includes('candlesticks')) {
      if (relay.served >= relay.allowed) return void (relay.stopped++, relay.otherwise(reply));
      relay.served++;
    }
    request(new URL(incoming.url, url), (answer) => answer.pipe(reply.writeHead(answer.statusCode))).end();
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  relay.url = `http://127.0.0.1:${server.address().port}/trade-api/v2`;
  return relay;
}

test("Kalshi's quotes are stamped at their period's end, Polymarket has prices alone, and both settle", async () => {
  const { kalshi, polymarket, key, urls } = await startVenues();
  const ids = [kalshi, polymarket].map((sim) => idsWith(sim, 'settled')[0]);
  const out = folderWith({});
  const { code, stdout, stderr } = await runVigil([
    'history',
    ...ids,
    ...urls,
    ...key,
    '--days',
    '6',
    '--out',
    out,
    '--json',
  ]);
  expect([code, stderr]).toEqual([
    0,
    expect.stringMatching(/Downloaded 100%.*keeps past prices but no quotes/s),
  ]);
  const summary = JSON.parse(stdout);
  expect(summary).toMatchObject({ files: { length: 2 }, results: 2 });

  const events = await eventsIn(out);
  const [quoted, priced] = ids.map((id) => events.filter(({ marketId }) => marketId === id));
  expect(new Set(priced.map(({ kind }) => kind))).toEqual(new Set(['listed', 'trade', 'settled']));
  expect((await inspectRecordings([out])).warnings).toEqual([
    expect.stringContaining('no order fills on it'),
  ]);

  const ticker = ids[0].slice('kalshi:'.length);
  const [start, end] = [summary.from, summary.to].map((time) => Math.ceil(Date.parse(time) / 1_000));
  const route = `historical/markets/${ticker}/candlesticks`;
  const reply = await fetch(`${kalshi.url}/${route}?start_ts=${start}&end_ts=${end}&period_interval=60`);
  const { candlesticks } = await reply.json();
  expect(candlesticks.length).toBeGreaterThan(24);
  expect(quoted.slice(1)).toMatchObject([
    ...candlesticks.map(({ end_period_ts, yes_bid, yes_ask }) => ({
      atMs: end_period_ts * 1_000,
      bids: [[parseDecimal(yes_bid.close), 100_000_000]],
      asks: [[parseDecimal(yes_ask.close), 100_000_000]],
      sampled: true,
    })),
    { kind: 'settled', source: 'official' },
  ]);
});

test("a desk trades on Kalshi's quotes and on assumed ones, of which it is warned", async () => {
  const { kalshi, polymarket, key, urls } = await startVenues();
  const ids = [kalshi, polymarket].map((sim) => idsWith(sim, 'open')[0]);
  const out = folderWith({});
  const flags = ['--days', '1', '--period', '1m', '--assume-spread', '0.02', '--out', out];
  expect(await runVigil(['history', ...ids, ...urls, ...key, ...flags])).toMatchObject({ code: 0 });
  expect((await inspectRecordings([out])).warnings).toEqual([expect.stringContaining('a spread of 0.02')]);

  const company = await openFund(vigil.api, { recordings: [out], speed: 100 });
  for (const id of ids) {
    const { ask } = await company.find('/markets', (market) => market.id === id && market.ask);
    await trade(company, order(id, 10, { price: (Number(ask) + 0.03).toFixed(2) }));
  }
});

test('after Ctrl-C, kill -9 and an error it fetches only the rest, and ends with the same files', async () => {
  const { kalshi, key, urls } = await startVenues();
  const relay = await startRelay(kalshi.url);
  const ids = idsWith(kalshi, 'open').slice(0, 2);
  const span = ['--from', dayBefore(6), '--to', dayBefore(1), '--period', '1m'];
  const argsFor = (out) => [...ids, ...urls, ...key, '--kalshi-url', relay.url, ...span, '--out', out];
  const [straight, broken] = [folderWith({}), folderWith({})];
  await runVigil(['history', ...argsFor(straight)]);
  expect(relay.served).toBe(6);

  relay.served = 0;
  for (const [signal, allowed, message] of [
    ['SIGINT', 2, 'Stopped. Run the same command'],
    ['SIGKILL', 4, 'Downloaded 33%'],
  ]) {
    Object.assign(relay, { allowed, stopped: 0 });
    const { child, ended } = launchVigil(['history', ...argsFor(broken)]);
    await expect.poll(() => relay.stopped).toBe(1);
    expect(await refusalOf(addHistoryCommand, argsFor(broken))).toContain('Another vigil history is writing');
    child.kill(signal);
    expect((await ended).stderr).toContain(message);
  }
  Object.assign(relay, { allowed: 5, otherwise: (reply) => reply.writeHead(400).end('{}') });
  const failed = await runVigil(['history', ...argsFor(broken)]);
  expect([failed.code, failed.stderr]).toEqual([1, expect.stringContaining('1 of 2 markets are unfinished')]);

  relay.allowed = Infinity;
  const { stdout } = await runVigil(['history', ...argsFor(broken), '--json']);
  expect(JSON.parse(stdout).pieces).toEqual({ fetched: 1, kept: 5 });
  expect(relay.served).toBe(6);
  expect(contentsOf(broken)).toHaveLength(2);
  expect(contentsOf(broken)).toEqual(contentsOf(straight));
  const times = (await eventsIn(broken)).filter(
    ({ marketId, kind }) => marketId === ids[0] && kind === 'snapshot',
  );
  expect(times).toHaveLength(5 * 1_440);

  const other = await refusalOf(addHistoryCommand, [...argsFor(broken), '--period', '1h']);
  expect(other).toContain('made with other options (--period)');
  writeFileSync(path.join(broken, '.download/plan.json'), '{');
  expect(await refusalOf(addHistoryCommand, argsFor(broken))).toContain('plan.json is damaged');
});

test.each([
  ['', 'Say how far back to go'],
  ['--days 0', 'a whole number from 1 to 3650'],
  ['--days 2 --from 2026-03-14', 'cannot be used with'],
  ['--from 03/04/2026', 'a date such as 2026-03-14'],
  ['--from 2026-02-30', 'a date such as 2026-03-14'],
  ['--from 2025-03-14 --to 2025-03-13', '--from must be before --to'],
  ['--from 2099-01-01', '--from must be in the past'],
  ['--days 2 --period 5m', '1m, 1h, 1d'],
  ['--days 2 --assume-spread 2', 'above 0 and below 1'],
  ['--days 2', 'holds other files'],
])('history %s is refused', async (args, message) => {
  const out = folderWith({ 'notes.txt': 'Mine.' });
  const given = ['kalshi:A', '--out', out, ...args.split(' ').filter(Boolean)];
  expect(await refusalOf(addHistoryCommand, given)).toContain(message);
});
