import { expect, test, vi } from 'vitest';
import { runVigil } from '#testing/command.ts';
import { openFund, order, steady, writeQuotes } from '#testing/desk.ts';
import { ADMIN_TOKEN, useInstance } from '#testing/instance.ts';

vi.setConfig({ testTimeout: 90_000 });
const vigil = useInstance();
const run = (...args: string[]) =>
  runVigil(args, { VIGIL_URL: vigil.instance.url, VIGIL_TOKEN: ADMIN_TOKEN });

async function printed(...args: string[]) {
  const { code, stdout, stderr } = await run(...args);
  expect(code, stderr).toBe(0);
  return stdout;
}

test('a day of approvals, positions, tickets and agents needs only the terminal', async () => {
  const market = 'kalshi:DAILY';
  const desk = await openFund(vigil.api, {
    recordings: [writeQuotes(vigil.dataDir, steady(market))],
    speed: 1,
  });
  await desk.patch('/desk/limits', { approvalPerEvent: '0.0001' });
  const [first, second] = [
    await desk.post('/proposals', order(market, 30)),
    await desk.post('/proposals', order(market, 40)),
  ];

  expect(await printed('approvals')).toMatch(new RegExp(`${first.approvalId.slice(-8)} +order .*Buy 30 YES`));
  expect(await printed('approvals', 'show', first.approvalId.slice(-8))).toContain('size: "30');
  expect(await printed('approvals', 'approve', first.approvalId.slice(-8), '--size', '20')).toContain(
    'Approved: Buy 20 YES',
  );
  await printed('approvals', 'reject', second.approvalId, '--reason', 'Enough.');
  expect((await run('approvals', 'approve', second.approvalId)).stderr).toContain(
    'There is no waiting request',
  );
  await desk.find('/fills');
  expect(await printed('positions')).toMatch(/kalshi:DAILY +YES +20/);

  const ticket = JSON.parse(
    await printed('tickets', 'new', 'Look \u001b[2J here', '--agent', 'quant', '--json'),
  );
  expect(await printed('tickets')).toMatch(/todo +Quant +Look \uFFFD\[2J here/);
  await printed('tickets', 'comment', ticket.id, 'Soon, please.');
  await printed('tickets', 'update', ticket.id, '--status', 'cancelled');
  expect(await printed('tickets', 'show', ticket.id)).toMatch(/\(cancelled\)[^]*Owner: Soon, please\./);

  await printed('agents', 'resume', 'Risk');
  expect(await printed('agents')).toMatch(/Risk +risk +builtin +active/);
  expect(await printed('companies')).toContain(desk.companyId);
  expect(JSON.parse(await printed('export', desk.companyId, '--json'))).toMatchObject({
    format: 'vigil-template',
  });
  expect(await printed('templates')).toMatch(/back-office[^]*--input bankroll=[^]*sports-arbitrage-desk/);
  expect(await printed('status')).toContain('All is well.');
});
