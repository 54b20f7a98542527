import { expect, test } from 'vitest';
import { query, runningAgent } from '#core/company.fixtures.ts';
import {
  codesOf,
  expectStatus,
  openFund,
  order,
  resting,
  steady,
  trade,
  writeQuotes,
} from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';

const vigil = useInstance();
const [A, B, C] = ['kalshi:A', 'kalshi:B', 'kalshi:C'];
const openDesk = () => openFund(vigil.api, { recordings: [writeQuotes(vigil.dataDir, steady(A, B, C))] });

test("pausing a Trader cancels its resting entries, and leaves its exits and others' orders", async () => {
  const company = await openDesk();
  const trader = await runningAgent(vigil, company, { role: 'trader' });
  await trade(trader.api, order(B, 20));
  const entry = await trader.api.post('/proposals', order(A, 20, resting));
  const exit = await trader.api.post('/proposals', order(B, 20, { ...resting, side: 'sell', price: '0.52' }));
  const persons = await company.post('/proposals', order(A, 30, resting));
  const waiting = await trader.api.post('/proposals', order(C, 900, resting));
  expect([entry, exit, persons].flatMap(codesOf)).toEqual([]);
  expect(waiting.status).toBe('awaiting_approval');
  for (const { orderId } of [entry, exit, persons]) await expectStatus(company, `/orders/${orderId}`, 'open');

  await company.post(`/agents/${trader.agentId}/pause`);
  await expectStatus(company, `/orders/${entry.orderId}`, 'cancelled');
  await expectStatus(company, `/approvals/${waiting.approvalId}`, 'voided');
  const open = await company.list('/orders?status=open');
  expect(open.map(({ id }) => id)).toEqual([persons.orderId, exit.orderId]);
});

test('a resting entry that reaches the engine together with the pause is denied', async () => {
  const company = await openDesk();
  const trader = await runningAgent(vigil, company, { role: 'trader' });
  const { id } = await trader.api.post('/proposals', order('kalshi:UNKNOWN', 20, resting));
  await query(
    vigil,
    `update proposals set status = 'queued', market = '${A}', denials = '[]', verdicts = '[]' where id = '${id}';
    insert into desk_inbox (id, company_id, message)
    values (gen_random_uuid(), '${company.companyId}', '{"kind": "agent-stopped", "agentId": "${trader.agentId}"}')`,
  );
  expect(codesOf(await expectStatus(company, `/proposals/${id}`, 'denied'))).toEqual(['WITHDRAWN']);
});
