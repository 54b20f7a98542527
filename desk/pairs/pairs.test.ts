import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { auditOf, newPerson, query, refusal, runningAgent } from '#core/company.fixtures.ts';
import { expectSoundRecords, openFund, TAPE_START_MS } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { confirmPair, writeListings, type Listed } from '#testing/pairs.ts';
import { confirmedPairs } from './twins.ts';

const vigil = useInstance();
const comet = {
  id: 'kalshi:COMET',
  title: 'Will a comet be named after Ada Quill before 2031?',
  rules: 'A comet counts.',
};
const twin = { id: 'polymarket:comet', title: 'Comet named after Ada Quill by December 31, 2030?' };
const moon = { id: 'polymarket:moon', title: 'Will Bo Reed land on the Moon in 2029?' };

const deskWith = (markets: Listed[], desk = {}) =>
  openFund(vigil.api, { recordings: [writeListings(vigil.dataDir, markets)], speed: 1, ...desk });
const tradedOn = (company) => confirmedPairs({ db: vigil.instance.core.db, companyId: company.companyId });
const confirm = (api, pair, changes = {}) =>
  api.send('POST', `/pairs/${pair.id}/confirm`, {
    inverted: false,
    wordingHash: pair.wordingHash,
    ...changes,
  });

test('a twin is proposed, and traded only from when a trader confirms it until one rejects it', async () => {
  const [company, stranger] = [await deskWith([comet, twin, moon]), await deskWith([comet, moon])];
  const pair = await company.find('/pairs');
  expect(await company.list('/pairs')).toMatchObject([
    {
      status: 'proposed',
      source: 'matcher',
      verdict: 'same',
      inverted: false,
      kalshi: comet,
      polymarket: twin,
    },
  ]);
  expect(await tradedOn(company)).toEqual([]);

  const agent = await runningAgent(vigil, company, { role: 'trader' });
  for (const api of [agent.api, (await newPerson(vigil, company, 'quant')).api]) {
    expect(await confirm(api, pair)).toMatchObject(refusal(403));
    expect(await api.send('POST', `/pairs/${pair.id}/reject`, {})).toMatchObject(refusal(403));
  }
  expect(await confirm(stranger, pair)).toMatchObject(refusal(404));
  await expect(query(vigil, `update pairs set status = 'confirmed' where id = '${pair.id}'`)).rejects.toThrow(
    'confirmed_by_a_person',
  );

  const trader = await newPerson(vigil, company, 'trader');
  expect((await confirm(trader.api, pair)).body).toMatchObject({
    status: 'confirmed',
    decidedBy: { id: trader.id },
  });
  expect(await tradedOn(company)).toEqual([
    { id: pair.id, kalshi: comet.id, polymarket: twin.id, inverted: false },
  ]);
  expect(await tradedOn(stranger)).toEqual([]);

  await company.post(`/pairs/${pair.id}/reject`, { note: 'Another comet.' });
  expect(await tradedOn(company)).toEqual([]);
  for (const action of ['pairs.propose', 'pairs.confirm', 'pairs.reject'])
    expect(await auditOf(company, action)).toMatchObject([{ subject: `pair:${pair.id}` }]);
  await expectSoundRecords(company);
});

test('a change of rules suspends a pair and opens a ticket, until a person confirms the new rules', async () => {
  const company = await deskWith([comet, twin, { ...comet, rules: 'An asteroid counts too.', second: 60 }]);
  const before = await confirmPair(company, comet.id, twin.id);
  await company.patch('/desk', { speed: 100 });

  const pair = await company.find('/pairs?status=suspended');
  expect(pair).toMatchObject({
    kalshi: { rules: 'An asteroid counts too.', confirmedAs: { rules: comet.rules } },
    polymarket: { confirmedAs: null },
  });
  expect(await tradedOn(company)).toEqual([]);
  const tickets = (await company.list('/tickets')).filter(({ title }) =>
    title.startsWith('A pair is suspended'),
  );
  expect(tickets).toMatchObject([{ body: expect.stringContaining('changed at Kalshi after') }]);
  expect(await auditOf(company, 'pairs.suspend')).toMatchObject([{ data: { changed: ['kalshi'] } }]);

  expect(await confirm(company, before)).toMatchObject(refusal(409, 'have changed'));
  expect((await confirm(company, pair)).body).toMatchObject({
    status: 'confirmed',
    kalshi: { confirmedAs: null },
  });
  expect(await tradedOn(company)).toHaveLength(1);
});

test('a pair stops trading in the transaction that changes its wording, but not for a new close time', async () => {
  const company = await deskWith([comet, twin]);
  await confirmPair(company, comet.id, twin.id);
  const tradedAfter = async (terms: object) => {
    const db = await vigil.instance.core.db.startTransaction().execute();
    const changed = JSON.stringify({ ...twin, ...terms });
    await db
      .updateTable('markets')
      .set({ terms: changed })
      .where('companyId', '=', company.companyId)
      .where('id', '=', twin.id)
      .execute();
    const traded = await confirmedPairs({ db, companyId: company.companyId });
    await db.rollback().execute();
    return traded.length;
  };
  expect(await tradedAfter({ closeAtMs: TAPE_START_MS })).toBe(1);
  expect(await tradedAfter({ rules: 'Now with rules.' })).toBe(0);
  expect(await tradedAfter({ title: 'Another title' })).toBe(0);
});

test('a person names a pair, must explain going against the matcher, and gives a market one twin', async () => {
  const company = await deskWith([comet, twin, moon]);
  const name = (kalshi, polymarket) => company.send('POST', '/pairs', { kalshi, polymarket });
  expect(await name(comet.id, 'polymarket:none')).toMatchObject(
    refusal(400, 'polymarket: this desk has no such market'),
  );
  expect(await name(twin.id, comet.id)).toMatchObject(refusal(400, 'kalshi: must be a market at Kalshi'));

  const odd = (await name(comet.id, moon.id)).body;
  expect(odd).toMatchObject({ source: 'person', verdict: 'different', inverted: null });
  expect((await name(comet.id, moon.id)).body.id).toBe(odd.id);
  expect(await company.list(`/pairs?market=${moon.id}`)).toMatchObject([{ id: odd.id }]);
  expect(await confirm(company, odd)).toMatchObject(refusal(400, 'the matcher finds them different'));

  const likely = (await name(comet.id, twin.id)).body;
  expect(await confirm(company, likely, { inverted: true })).toMatchObject(refusal(400, 'direction'));
  const turned = await confirm(company, likely, { inverted: true, note: 'The titles mislead.' });
  expect(turned.body).toMatchObject({ inverted: true, verdict: 'unsure' });
  await company.post(`/pairs/${likely.id}/reject`, {});
  const replies = await Promise.all([
    confirm(company, odd, { note: 'I know better.' }),
    confirm(company, likely, { note: 'As proposed.' }),
  ]);
  expect(replies.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 409]);
  expect(await tradedOn(company)).toHaveLength(1);
});

test('later markets are searched, a rejected pair stays rejected, and a proposal ends with its market', async () => {
  const lander = { id: 'kalshi:MOON', title: moon.title, second: 60, settlesAtSecond: 500 };
  const company = await deskWith([comet, twin, moon, lander]);
  await company.post(`/pairs/${(await company.find('/pairs')).id}/reject`, {});
  await company.patch('/desk', { speed: 100 });
  await company.find('/markets', ({ id }) => id === lander.id);
  await company.patch('/desk', { speed: 1 });
  await company.find('/pairs?status=proposed', ({ kalshi }) => kalshi.id === lander.id);

  await company.patch('/desk', { speed: 1_000 });
  await company.find('/audit', ({ action }) => action === 'pairs.withdraw');
  expect(await company.list('/pairs')).toMatchObject([{ status: 'rejected', kalshi: { id: comet.id } }]);
});

test('the pairs that a recording states are proposed, and not confirmed', async () => {
  const file = path.join(vigil.dataDir, 'both-venues.csv');
  const rows = Array.from(
    { length: 300 },
    (_, second) => `${new Date(TAPE_START_MS + second * 1_000).toISOString()},LAMP-A,77,0.40,0.42,0.45,0.47`,
  );
  writeFileSync(
    file,
    ['ts,kalshi_ticker,poly_market_id,kalshi_yes_bid,kalshi_yes_ask,poly_bid,poly_ask', ...rows].join('\n'),
  );
  const company = await openFund(vigil.api, { recordings: [file], speed: 1 });
  expect(await company.find('/pairs')).toMatchObject({
    ...{ status: 'proposed', source: 'recording', inverted: false },
    ...{ kalshi: { id: 'kalshi:LAMP-A' }, polymarket: { id: 'polymarket:77' } },
  });
  expect(await tradedOn(company)).toEqual([]);
});
