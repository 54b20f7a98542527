import { expect, test } from 'vitest';
import { hire, newCompany, runOnce, shell, times } from '#core/company.fixtures.ts';
import { useInstance } from '#testing/instance.ts';
import { FairSlots } from './fair-slots.ts';

const vigil = useInstance();

test('each busy company takes half of what is free, and a freed slot goes to the one that holds least', async () => {
  const slots = new FairSlots();
  const granted: Record<string, number> = { a: 0, b: 0, c: 0 };
  for (const company of ['a', 'b', 'c'])
    for (let each = 0; each < 30; each++)
      void slots.take(company).then((hasSlot) => (granted[company]! += Number(hasSlot)));
  await expect.poll(() => granted).toEqual({ a: 16, b: 8, c: 4 });
  slots.release('a');
  await expect.poll(() => granted).toEqual({ a: 16, b: 8, c: 5 });
  slots.close();
  expect(await slots.take('d')).toBe(false);
});

test("a company with more long runs than there is room for does not hold up another's", async () => {
  const [busy, quiet] = [await newCompany(vigil), await newCompany(vigil)];
  const sleepers = await times(40, () => hire(busy, { runtime: shell('sleep 600') }));
  await Promise.all(sleepers.map(({ id }) => busy.post(`/agents/${id}/wake`)));
  await expect.poll(async () => (await busy.list('/runs')).length).toBe(16);

  expect(await runOnce(quiet, {})).toMatchObject({ status: 'succeeded' });
  expect((await busy.list('/runs')).map(({ status }) => status)).toEqual(Array(16).fill('running'));
  expect((await vigil.api.get('/status')).queues).toContainEqual(
    expect.objectContaining({ name: 'general', running: 16, waiting: 24 }),
  );
});

test('agents that were turned away all get their run', { timeout: 60_000 }, async () => {
  const company = await newCompany(vigil);
  const agents = await times(100, () => hire(company));
  await Promise.all(agents.map(({ id }) => company.post(`/agents/${id}/wake`)));
  const ran = async () =>
    (await company.list('/runs'))
      .filter(({ finishedAt }) => finishedAt)
      .map(({ agentId }) => agentId)
      .sort((a, b) => a.localeCompare(b));
  await expect
    .poll(ran, { timeout: 45_000, interval: 300 })
    .toEqual(agents.map(({ id }) => id).sort((a, b) => a.localeCompare(b)));
});
