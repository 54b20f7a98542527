import { expect, test, vi } from 'vitest';
import { hire, newCompany, refusal } from '#core/company.fixtures.ts';
import {
  badBuiltInQuant,
  EARLY,
  firstRounds,
  LATE,
  openSeason,
  runAgain,
  runFor,
  settle,
  STILL_OPEN,
} from '#desk/reviews/reviews.fixtures.ts';
import type { Api } from '#testing/api.ts';
import { expectSoundRecords } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import type { Script } from '#testing/model-provider.ts';
import { call, resultOf, scriptedRuntime, worksItsTicket } from '../runtimes/model.fixtures.ts';

vi.setConfig({ testTimeout: 180_000 });
const vigil = useInstance();

const forecastsBy = async (company: Api, agent: { id: string }) =>
  (await company.list('/forecasts')).filter(({ author }) => author.id === agent.id);
const waitingSwap = (company: Api) =>
  company.find('/approvals', ({ kind, status }) => kind === 'swap' && status === 'pending');

test('a built-in CEO replaces a built-in quant that is worse than the market, and the swap can be undone', async () => {
  const { company, ceo, quant } = await badBuiltInQuant(vigil);
  const before = await company.get('/strategies/bold');
  await company.post(`/agents/${ceo.id}/resume`);
  await runAgain(company, ceo);
  expect((await company.find('/reports')).commentary).toContain('Quant is below standard.');

  const { succession, successor } = await firstRounds(company);
  expect(succession).toMatchObject({ status: 'shadow', parameters: { bold: { weight: 0.25 } } });
  expect(succession.grounds).toMatchObject([
    { measure: 'brier-gain', test: { events: 30, verdict: 'worse' } },
  ]);
  expect(succession.grounds[0].value).toBeCloseTo(
    (0.51 ** 2 - 0.05 ** 2 + 2 * (0.49 ** 2 - 0.95 ** 2)) / 3,
    9,
  );
  const inShadow = await forecastsBy(company, successor);
  expect(inShadow.map(({ shadow, rawProbability }) => [shadow, rawProbability])).toEqual(
    Array(31).fill([true, 0.605]),
  );
  expect(await company.get('/strategies/bold')).toMatchObject({ version: before.version, capital: '250.00' });
  expect(await company.send('POST', `/successions/${succession.id}/swap-request`)).toEqual(
    refusal(409, '0 of the 20 events needed'),
  );

  await settle(company, LATE);
  await runAgain(company, ceo);
  const request = await waitingSwap(company);
  expect(request.terms.effects).toEqual([
    'The strategy bold changes weight 1 to 0.25, and keeps its capital of $250.00.',
  ]);
  await company.put('/strategies/bold/capital', { capital: '500' });
  expect(await company.send('POST', `/approvals/${request.id}/approve`)).toEqual(refusal(409, 'has changed'));
  await company.put('/strategies/bold/capital', { capital: '250' });
  await company.post(`/approvals/${request.id}/approve`);

  expect((await company.get(`/agents/${quant.id}`)).status).toBe('fired');
  expect(await company.get('/strategies/bold')).toMatchObject({
    params: { weight: 0.25 },
    capital: '250.00',
  });
  await runAgain(company, successor);
  expect((await forecastsBy(company, successor))[0]).toMatchObject({
    market: STILL_OPEN,
    shadow: false,
    rawProbability: 0.605,
  });
  expect((await company.find('/successions')).status).toBe('swapped');

  await company.post(`/agents/${quant.id}/reinstate`);
  expect(await company.get('/strategies/bold')).toMatchObject({ version: before.version, capital: '250.00' });
  expect((await company.find('/successions')).status).toBe('undone');
  await runAgain(company, ceo);
  expect(await company.list('/successions')).toHaveLength(1);
  await expectSoundRecords(company);
});

/** Follows its briefing, and knows of the company only what that and its tools say. */
const modelCeo: Script = (request) => {
  const agentId = /The agent ([\w-]+) is below standard/.exec(request.prompt)?.[1];
  const id = /successions_askToSwap for the succession ([\w-]+)/.exec(request.prompt)?.[1];
  if (id && request.step === 0) return call('successions_askToSwap', { id });
  if (!agentId || request.step > 2) return 'Done.';
  if (request.step < 2) return call(['reviews_create', 'forecasts_diagnose'][request.step]!, { agentId });
  const diagnosis = `It stood ${resultOf(request).strategies[0].distance.toFixed(2)} from the price.`;
  return call('successions_start', {
    agentId,
    diagnosis,
    jobDescription: 'Start from the price, and move little.',
  });
};

test.each(['model', 'builtin'])(
  'a %s CEO replaces a model quant, whose successor carries on its work',
  async (kind) => {
    const { company, ceo, quant } = await openSeason(vigil);
    let markets = EARLY;
    const { runtime, provider } = await scriptedRuntime(company, (request) => {
      if (markets.length === 0) return worksItsTicket(request);
      const probability = request.system.includes('Start from the price, and move') ? 0.55 : 0.95;
      const posts = markets.map((market) => ({
        name: 'forecasts_post',
        input: { market, probability, reason: 'A hunch.' },
      }));
      const note = { name: 'notes_write', input: { title: 'Rain', text: 'The gauge is read at nine.' } };
      const toolCalls = [...posts, ...(markets === EARLY ? [note] : [])].slice(
        request.step * 8,
        request.step * 8 + 8,
      );
      return toolCalls.length > 0 ? { toolCalls } : 'Done.';
    });
    await company.patch(`/agents/${quant.id}`, { runtime });
    if (kind === 'model')
      await company.patch(`/agents/${ceo.id}`, {
        runtime: (await scriptedRuntime(company, modelCeo)).runtime,
      });
    for (const { id } of [ceo, quant]) await company.post(`/agents/${id}/resume`);

    await runAgain(company, quant);
    expect((await forecastsBy(company, quant)).map(({ strategy, shadow }) => [strategy, shadow])).toEqual(
      Array(30).fill(['quant', true]),
    );
    await company.put('/strategies/quant/capital', { capital: '100' });
    await runFor(company, quant, 'new-strategy');
    await runAgain(company, ceo);
    expect(await company.list('/successions')).toEqual([]);

    await settle(company, EARLY);
    markets = LATE;
    await runAgain(company, ceo);
    const { succession, successor } = await firstRounds(company);
    expect(succession.diagnosis).toMatch(/stood (0\.46|46¢) from the price/);
    expect((await forecastsBy(company, successor)).map(({ shadow }) => shadow)).toEqual(Array(30).fill(true));
    await settle(company, LATE);
    expect((await company.get('/strategies/quant/scorecard')).forecasts).toBe(90);

    await company.post(`/agents/${quant.id}/pause`);
    const ticket = await company.post('/tickets', { title: 'Price the rain', assigneeId: quant.id });
    await runAgain(company, ceo);
    const request = await waitingSwap(company);
    expect(request.terms.effects).toEqual([
      'Quant 2 takes over the strategy quant, and trades on its capital of $100.00.',
    ]);
    markets = [];
    await company.post(`/approvals/${request.id}/approve`);
    await runFor(company, successor, 'assigned');
    expect(await company.get(`/tickets/${ticket.id}`)).toMatchObject({
      assigneeId: successor.id,
      status: 'done',
    });
    expect(
      provider.requests.some(
        (each) => each.system.includes('Quant 2') && (each.system + each.prompt).includes('read at nine'),
      ),
    ).toBe(true);

    markets = [STILL_OPEN];
    await runAgain(company, successor);
    expect((await forecastsBy(company, successor))[0]).toMatchObject({
      market: STILL_OPEN,
      strategy: 'quant',
      shadow: false,
    });
    expect((await company.get('/strategies/quant/scorecard')).forecasts).toBe(30);
    await expectSoundRecords(company);
  },
);

test('a built-in CEO works in a company with no desk', async () => {
  const company = await newCompany(vigil);
  const ceo = await hire(company, { role: 'ceo', runtime: { kind: 'builtin' } });
  await hire(company, { role: 'quant', reportsTo: ceo.id });
  expect((await runAgain(company, ceo)).summary).toBe('0 of 0 targets met.');
});
