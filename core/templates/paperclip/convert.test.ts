import { expect, test } from 'vitest';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding, sharedPath } from '#testing/needs.ts';

describeNeeding(['shared'], "Paperclip's own export", () => {
  const vigil = useInstance();

  test('keeps its agents, lines, budgets, heartbeats, routines, skills and tickets, and runs nothing', async () => {
    const { template, warnings } = await vigil.api.post('/templates/read', {
      source: sharedPath('peers/paperclip/sample-export'),
    });
    const company = vigil.api.inCompany((await vigil.api.post('/imports', { template })).companyId);
    const agents = await company.list('/agents');
    const bySlug = (slug: string) => agents.find(({ runtime }) => runtime.args.at(-1) === slug);

    expect(agents.map(({ status }) => status)).toEqual(Array(5).fill('paused'));
    expect(bySlug('ceo')).toMatchObject({
      role: 'ceo',
      monthlyBudget: '35.00',
      reportsTo: null,
      timeoutSeconds: 60,
    });
    expect(bySlug('quant')).toMatchObject({ monthlyBudget: '50.00', reportsTo: bySlug('ceo').id });
    expect(bySlug('research').heartbeats).toMatchObject([
      { everySeconds: 900 },
      { cron: expect.any(String), evenIfIdle: true },
    ]);
    expect(await company.list('/skills')).toMatchObject([{ name: 'kelly-sizing', status: 'active' }]);
    expect(
      (await company.list('/tickets'))
        .map(({ title }) => title.split(':')[0])
        .sort((a, b) => a.localeCompare(b)),
    ).toEqual([1, 2, 3, 4, 5].map((number) => `HAL-${number}`));
    expect((await company.list('/approvals')).filter(({ kind }) => kind === 'import')).toHaveLength(5);
    for (const lost of ['permissionGrants', 'priority', "Vigil's API"])
      expect(warnings.join('\n')).toContain(lost);
  });
});
