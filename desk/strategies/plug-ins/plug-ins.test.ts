import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openFund, steady, writeQuotes } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';
import { fileOf, priceNow, SAYS_ITS_LEVEL } from '../strategies.fixtures.ts';

const vigil = useInstance();
const A = 'kalshi:A';
const emptyFund = () =>
  openFund(vigil.api, { recordings: [writeQuotes(vigil.dataDir, steady(A))], strategies: [], speed: 1 });

test('a strategy that fails in any way is set aside with its cause, and the others go on', async () => {
  const company = await emptyFund();
  const faults = {
    throws: ["throw new RangeError('no forecast today');", 'threw RangeError: no forecast today'],
    nan: ["return { probability: 0 / 0, reason: 'Oops.' };", 'gave the probability NaN'],
    hangs: ['Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);', 'did not answer within 5 s'],
    hoards: ['const all = []; for (;;) all.push(new Array(4e6).fill(1.5));', 'ran out of memory'],
    buffers: ['const all = []; for (;;) all.push(new Uint8Array(2 ** 28));', 'allocation failed'],
    exits: ['process.exit(0);', 'ended its process'],
    meddles: ['input.book.bids.pop();', 'threw TypeError'],
  };
  for (const [name, [body]] of Object.entries(faults))
    await company.post('/strategies', { source: fileOf(name, body) });
  await company.post('/strategies', {
    source: fileOf('sound', `console.log('thinking'); ${SAYS_ITS_LEVEL}`),
  });

  expect(await priceNow(company, A)).toEqual([
    ...Object.entries(faults).map(([strategy, [, cause]]) => ({
      strategy,
      outcome: 'set_aside',
      reason: expect.stringMatching(`^Pricing ${A}, the strategy "${strategy}" .*${cause}`),
    })),
    { strategy: 'sound', outcome: 'forecast', reason: 'An example.' },
  ]);
  expect(await priceNow(company, A)).toMatchObject([{ strategy: 'sound' }]);
  expect(await company.get('/strategies/nan')).toMatchObject({
    status: 'set_aside',
    fault: expect.stringContaining('NaN'),
  });
  expect((await company.list('/tickets')).map(({ title }) => title)).toContain(
    'The strategy hangs was set aside',
  );

  expect(await company.post('/strategies', { name: 'nan' })).toMatchObject({ status: 'shadow', fault: null });
  expect(await priceNow(company, A)).toMatchObject([
    { strategy: 'nan', outcome: 'set_aside' },
    { strategy: 'sound' },
  ]);
}, 120_000);

test('an error that comes after the answer sets a strategy aside at its next price', async () => {
  const company = await emptyFund();
  const body = `void Promise.reject(new Error('no network')); ${SAYS_ITS_LEVEL}`;
  await company.post('/strategies', { source: fileOf('late', body) });
  expect(await priceNow(company, A)).toMatchObject([{ outcome: 'forecast' }]);
  expect(await priceNow(company, A)).toMatchObject([
    { outcome: 'set_aside', reason: expect.stringContaining('in a timer or a promise, Error: no network') },
  ]);
}, 60_000);

test('a file that cannot run on a desk is refused with its cause, and nothing is stored', async () => {
  const company = await emptyFund();
  const refusals = [
    [{ source: 'export default {\n  name: ,\n}' }, 400, 'line 2'],
    [
      { source: fileOf('two-files', '', "import './helper.ts';") },
      400,
      'imports "./helper.ts". On a desk a strategy is one file',
    ],
    [
      { source: fileOf('quits', '', 'process.exit(3);') },
      400,
      'While loading, the strategy ended its process',
    ],
    [{ source: fileOf('trend', '') }, 409, 'is a built-in strategy'],
    [{ source: fileOf('high', ''), params: { level: 2 } }, 400, 'level must be at most 1'],
    [{ source: `//${'x'.repeat(300_000)}` }, 400, 'source: must be at most'],
    [{ name: 'unheard-of' }, 400, 'must be a plug-in of this desk, or one of research-blend'],
    [{}, 400, 'give either it or a name'],
  ];
  for (const [body, status, cause] of refusals) {
    expect(await company.send('POST', '/strategies', body)).toMatchObject({
      status,
      body: { error: { message: expect.stringContaining(cause) } },
    });
  }
  expect(await company.list('/strategies')).toEqual([]);
}, 60_000);

describeNeeding(['bubblewrap'], 'confined', () => {
  test("a strategy reaches no server, none of Vigil's files and no other program", async () => {
    let requests = 0;
    const server = createServer((_request, response) => response.end(String(++requests))).listen(
      0,
      '127.0.0.1',
    );
    await once(server, 'listening');
    onTestFinished(() => void server.close());
    const url = `http://127.0.0.1:${server.address().port}`;
    expect(await (await fetch(url)).text()).toBe('1');

    const company = await emptyFund();
    const file = path.join(
      vigil.dataDir,
      readdirSync(vigil.dataDir).find((name) => name.endsWith('.csv')),
    );
    const tries = `
      import { readFileSync } from 'node:fs';
      import { execFileSync } from 'node:child_process';
      const attempts = [() => fetch('${url}'), () => readFileSync('${file}'), () => execFileSync('/bin/true')];
      const ends = (await Promise.allSettled(attempts.map(async (each) => each()))).map(({ status }) => status);`;
    const body = "return { probability: level, reason: ends + ' ' + Object.keys(process.env).sort() };";
    await company.post('/strategies', { source: fileOf('curious', body, tries) });

    const [{ reason }] = await priceNow(company, A);
    expect(reason).toMatch(/^rejected,rejected,rejected /);
    expect(reason).not.toMatch(/VIGIL|DATABASE/);
    expect(requests).toBe(1);
  }, 60_000);
});
