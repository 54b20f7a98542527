import { describe, expect, test } from 'vitest';
import type { Api } from '#testing/api.ts';
import { useInstance } from '#testing/instance.ts';
import { auditOf, newCompany, newPerson, query, refusal, runningAgent } from '../company.fixtures.ts';
import { agentWithRunToken } from '../runs/run-tokens.ts';
import { caller, companyWith, MODEL, useModelProvider } from './calls.fixtures.ts';
import { addProvider, PROVIDER_KEY } from './meter.fixtures.ts';
import { checkModel, isDearer } from './models.ts';
import { bookReportedUsage } from './reported.ts';

const vigil = useInstance();
const provider = useModelProvider();

const inside = ({ companyId }: Api) => ({ db: vigil.instance.core.db, companyId });
const using = (model: string, name = 'mock') => ({ kind: 'model', provider: name, model }) as const;

describe('a provider', () => {
  test('has its key in no reply, audit entry or table, and erased with it', async () => {
    const company = await newCompany(vigil);
    const added = await addProvider(company, provider.url);
    expect(added).toMatchObject({ name: 'mock', url: `${provider.url}/v1`, hasKey: true });
    const refused = await company.send('PUT', '/providers/mock', { kind: 'none', key: `${PROVIDER_KEY} x` });
    const stored = await query(vigil, `select label, encode(encrypted, 'escape') from secrets`);
    const seen = [added, refused, stored, await company.list('/providers'), await company.list('/audit')];
    expect(JSON.stringify(seen)).not.toContain(PROVIDER_KEY);
    expect(await auditOf(company, 'providers.set')).toMatchObject([{ data: { newKey: true } }]);
    await company.delete('/providers/mock');
    expect(await query(vigil, `select from secrets where company_id = '${company.companyId}'`)).toEqual([]);
  });

  test("is an owner's to set, and on a private network the operator's", async () => {
    const company = await companyWith(vigil, provider.url);
    const own = { kind: 'anthropic', url: provider.url, ownNetwork: true, key: 'another-made-up-key' };
    const { api: owner } = await newPerson(vigil, company, 'owner');
    expect(await owner.send('PUT', '/providers/second', own)).toEqual(refusal(403, 'operator'));
    expect((await owner.send('PUT', '/providers/mock', own)).status).toBe(200);
    for (const { api } of [
      await newPerson(vigil, company, 'trader'),
      await runningAgent(vigil, company, { role: 'ceo' }),
    ]) {
      expect(await api.send('PUT', '/providers/mock', own)).toEqual(refusal(403));
      const free = { provider: 'mock', model: MODEL, input: '0', output: '0' };
      expect(await api.send('PUT', '/prices', free)).toEqual(refusal(403));
    }
    await (await caller(vigil, company)).call();
    expect(provider.requests).toMatchObject([{ key: own.key }]);
    expect(await (await newCompany(vigil)).send('DELETE', '/providers/mock')).toEqual(refusal(404));
  });

  test('with a bad setting is refused, by its field, and keeps what it had', async () => {
    const company = await companyWith(vigil, provider.url);
    const good = { kind: 'anthropic', url: provider.url, ownNetwork: true };
    for (const [changes, words] of [
      [{ url: `${provider.url}/elsewhere` }, 'key: must be given again'],
      [{ ownNetwork: false }, 'url: 127.0.0.1'],
      [{ url: `${provider.url}/v1?key=k` }, 'url: must have no ?'],
      [{ url: provider.url.replace('//', '//user:password@') }, 'url: an address may not hold'],
      [{ url: 'http://models.example.invalid', ownNetwork: false }, 'url: must be https'],
      [{ url: undefined, kind: 'openai-compatible' }, 'url: is required'],
      [{ key: null }, 'key: is required'],
      [{ key: 'line one\r\nline two' }, 'key: must be'],
    ] as const) {
      expect(await company.send('PUT', '/providers/mock', { ...good, ...changes })).toEqual(
        refusal(400, words),
      );
    }
    expect(await company.put('/providers/mock', good)).toMatchObject({ hasKey: true });
  });

  test('such as Ollama needs no key', async () => {
    const company = await newCompany(vigil);
    const prices = { [MODEL]: { input: '0', output: '0' } };
    await addProvider(company, provider.url, { kind: 'openai-compatible', key: null, prices });
    expect((await (await caller(vigil, company, {}, 'chat')).call()).status).toBe(200);
    expect(provider.requests).toMatchObject([{ key: undefined }]);
  });
});

describe('a model', () => {
  test('is refused until it has a price', async () => {
    const company = await companyWith(vigil, provider.url);
    const [model, check] = ['team/new:8b', (runtime: any) => checkModel(inside(company), runtime)];
    await expect(check(using(model))).rejects.toThrow(/^runtime.model: .* no known price/);
    await expect(check(using(MODEL, 'other'))).rejects.toThrow('runtime.provider: ');
    await expect(check({ ...using(MODEL), kind: 'codex' })).rejects.toThrow('must be of the kind openai');
    expect(await company.put('/prices', { provider: 'mock', model, input: '2', output: '8' })).toMatchObject({
      source: 'override',
      rates: { input: '2.00', cacheRead: '2.00', cacheWrite: '2.50', cacheWriteHour: '4.00', output: '8.00' },
    });
    await check(using(model));
    expect((await company.get('/prices')).items).toMatchObject([{ model }]);
    expect(await company.delete(`/prices/mock/${encodeURIComponent(model)}`)).toMatchObject({ rates: null });
    expect((await company.get(`/prices?provider=mock&model=${MODEL}`)).items).toMatchObject([
      { source: 'table', rates: { input: '3.00' }, tiers: [{ above: 200_000, input: '6.00' }] },
    ]);
  });

  test('is dearer when any token of a call of any length costs more', async () => {
    const company = await companyWith(vigil, provider.url);
    const dearer = (from: any, to: any) => isDearer(inside(company), from, to);
    expect(await dearer(using(MODEL), using(MODEL))).toBe(false);
    expect(await dearer(using(MODEL), using('claude-haiku-4-5'))).toBe(false);
    expect(await dearer(using(MODEL), { kind: 'builtin' })).toBe(false);
    expect(await dearer({ kind: 'builtin' }, using('claude-haiku-4-5'))).toBe(true);
    expect(await dearer(using('claude-sonnet-4-0'), using(MODEL))).toBe(true);
    expect(await dearer(using(MODEL), using('unpriced'))).toBe(true);
  });
});

describe('reported usage', () => {
  async function reporter(token: string) {
    const actor = (await agentWithRunToken(vigil.instance.core.db, token))!;
    return (report: object) => bookReportedUsage(vigil.instance.core, actor, report);
  }

  test("is priced as the agent's model, pauses it at the cap, and is booked even after that", async () => {
    const company = await companyWith(vigil, provider.url);
    const agent = await caller(vigil, company, { monthlyBudget: '1' });
    const report = await reporter(agent.token);
    expect(await report({ usage: { input: 100, output: 10 } })).toEqual({ paused: false });
    expect(await report({ amount: 1_000_000 })).toEqual({ paused: true });
    await report({ amount: 7 });
    for (const amount of [-1, 0.5, NaN]) await expect(report({ amount })).rejects.toThrow('cannot be true');
    expect(await agent.read()).toMatchObject({ pausedFor: 'budget', spent: '1.000457' });
    expect(await auditOf(company, 'costs.book')).toHaveLength(3);
  });

  test('that cannot be priced fails the run instead of reading as free', async () => {
    const company = await newCompany(vigil);
    const report = await reporter((await runningAgent(vigil, company)).token);
    await expect(report({ usage: { input: 100 } })).rejects.toThrow('tokens but no cost');
    expect(await company.list('/costs')).toMatchObject([
      { tokens: 100, description: expect.stringContaining('unknown price') },
    ]);
  });
});
