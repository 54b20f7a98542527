import { expect, test } from 'vitest';
import { newCompany } from '#core/company.fixtures.ts';
import { caller, MODEL, useModelProvider } from '#core/meter/calls.fixtures.ts';
import { PROVIDER_KEY } from '#core/meter/meter.fixtures.ts';
import { answer, button, expectText, goTo, panel, signInLink, submit, useBrowser } from '#testing/browser.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';

describeNeeding(['chromium'], 'an owner in a browser', () => {
  const vigil = useInstance();
  const provider = useModelProvider();
  const browser = useBrowser();

  test('adds a provider and a price, caps an agent, is warned, and raises the spent budget', async () => {
    const company = await newCompany(vigil);
    const page = await browser.newPage();
    await page.goto(await signInLink(vigil.api));
    await goTo(page, 'Settings');
    const providers = panel(page, 'Model providers');
    await button(providers, 'Add a provider').click();
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Key').fill(PROVIDER_KEY);
    await dialog.getByLabel('It is on my own network').check();
    await submit(dialog, { Name: 'mock', Address: provider.url }, 'Save');
    await expectText(providers, /mock Anthropic .* own network · key stored/);
    await answer(button(providers, 'Set a price'), { Model: MODEL, Input: '2', Output: '100' }, 'Save');
    await expectText(providers, `${MODEL} Your price $2.00 in and $100.00 out`);
    expect(await page.content()).not.toContain(PROVIDER_KEY);

    const agent = await caller(vigil, company);
    await goTo(page, 'Costs');
    const budget = panel(page, 'Budgets').getByRole('listitem', { name: 'Clerk' });
    await answer(button(budget, 'Set caps'), { Dollars: '0.24', Tokens: '100000' }, 'Save');
    provider.script(() => ({ text: 'Yes.', usage: { inputTokens: 10, outputTokens: 2_000 } }));
    await agent.call();
    await expectText(budget, /80% used .* \$0\.20 of \$0\.24 Tokens 2,010 of 100,000/);
    await expectText(panel(page, 'Latest costs'), `Clerk · ${MODEL} $0.20002`);
    await expectText(panel(page, 'This month'), `${MODEL} mock 1 2,010 $0.20`);

    await goTo(page, 'Inbox');
    const main = page.getByRole('main');
    await expectText(main, 'Clerk has used 80%');
    expect((await agent.call()).status).toBe(402);
    await expectText(main, /Budget \$0\.24 work is paused Asked for \$1\.00/);
    await main.getByRole('button', { name: /^Approve/ }).click();
    await expect.poll(agent.read).toMatchObject({ status: 'active', monthlyBudget: '1.00' });
  });
});
