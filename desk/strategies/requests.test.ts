import { expect, test } from 'vitest';
import { refusal, runningAgent, waitingWakes } from '#core/company.fixtures.ts';
import { openFund, steady, writeQuotes } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';
import { fileOf, SAYS_ITS_LEVEL } from './strategies.fixtures.ts';

const vigil = useInstance();
const rationale = 'The record says so.';

async function fundWith(role: string) {
  const company = await openFund(vigil.api, { recordings: [writeQuotes(vigil.dataDir, steady('kalshi:A'))] });
  const agent = await runningAgent(vigil, company, { role });
  const approve = ({ id }) => company.send('POST', `/approvals/${id}/approve`);
  const strategy = (name: string) => company.get(`/strategies/${name}`);
  return { company, agent, approve, strategy };
}

const shares = [
  { name: 'trend', capital: '0' },
  { name: 'mean-reversion', capital: '300' },
];

test('capital is shared as the CEO asked, once a person approves', async () => {
  const { agent, approve, strategy } = await fundWith('ceo');
  const ask = (asked: object[]) => agent.api.send('POST', '/capital-requests', { shares: asked, rationale });
  expect(await ask([{ name: 'trend', capital: '999999' }])).toMatchObject(refusal(400, 'shares[0].capital'));
  expect(await ask([{ name: 'nope', capital: '1' }])).toMatchObject(refusal(404));
  expect(await ask([{ name: 'mean-reversion', capital: '0' }])).toMatchObject(refusal(400, 'change nothing'));

  const { body: request } = await ask(shares);
  expect(await strategy('trend')).toMatchObject({ status: 'trading' });
  await approve(request);
  expect(await strategy('trend')).toMatchObject({ status: 'shadow' });
  expect(await strategy('mean-reversion')).toMatchObject({ status: 'trading', capital: '300.00' });
  expect(await waitingWakes(vigil, agent.agentId)).toEqual(['approved']);
});

test('none of a sharing is carried out when one of its strategies has changed since', async () => {
  const { company, agent, approve, strategy } = await fundWith('ceo');
  const request = await agent.api.post('/capital-requests', { shares, rationale });
  const [[parameter, { default: value }]] = Object.entries<any>(
    (await strategy('mean-reversion')).declared,
  ) as any;
  await company.post('/strategies', { name: 'mean-reversion', params: { [parameter]: value / 2 } });
  expect(await approve(request)).toMatchObject(refusal(409, 'has changed to version'));
  expect(await strategy('trend')).toMatchObject({ status: 'trading' });
});

test('a Trader can ask for neither capital nor a strategy', async () => {
  const { agent } = await fundWith('trader');
  expect(await agent.api.send('POST', '/capital-requests', { shares, rationale })).toMatchObject(
    refusal(403),
  );
  expect(await agent.api.send('POST', '/strategy-requests', { name: 'trend', rationale })).toMatchObject(
    refusal(403),
  );
});

describeNeeding(['bubblewrap'], "an agent's strategy file", () => {
  test('joins the desk in shadow when approved, and a request that it overtook is refused', async () => {
    const { company, agent, approve, strategy } = await fundWith('quant');
    const ask = (body: object) => agent.api.post('/strategy-requests', { ...body, rationale });
    const source = fileOf('hunch', SAYS_ITS_LEVEL);
    const [first, rival] = [await ask({ source }), await ask({ source, params: { level: 0.9 } })];
    expect(first).toMatchObject({ summary: 'Add the strategy hunch', terms: { source, fromVersion: null } });
    expect(await company.send('GET', '/strategies/hunch')).toMatchObject(refusal(404));

    await approve(first);
    expect(await strategy('hunch')).toMatchObject({ status: 'shadow', version: first.terms.version });
    expect(await approve(rival)).toMatchObject(refusal(409, 'has changed since'));

    await company.send('PUT', '/strategies/hunch/capital', { capital: '100' });
    await approve(await ask({ name: 'hunch', params: { level: 0.6 } }));
    expect(await strategy('hunch')).toMatchObject({ status: 'shadow', params: { level: 0.6 } });
  });
});
