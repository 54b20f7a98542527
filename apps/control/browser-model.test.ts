import { expect, test } from 'vitest';
import { newCompany } from '#core/company.fixtures.ts';
import { button, expectText, goTo, panel, signInLink, submit, useBrowser } from '#testing/browser.ts';
import { useInstance } from '#testing/instance.ts';
import { inSteps } from '#testing/model-provider.ts';
import { describeNeeding } from '#testing/needs.ts';
import { call, MODEL, scriptedRuntime } from '#workers/runtimes/model.fixtures.ts';

describeNeeding(['chromium'], 'a model agent in the browser', () => {
  const vigil = useInstance();
  const browser = useBrowser();

  test('is added, fails, is tried again from the inbox, and shows its notes, transcript and briefing', async () => {
    const company = await newCompany(vigil, { mission: 'Count every word.' });
    const { provider, runtime } = await scriptedRuntime(company, inSteps({ fault: 'bad-key' }));
    const page = await browser.newPage();
    await page.goto(await signInLink(vigil.api));
    await goTo(page, 'Org chart');
    await button(page, 'Add an agent').click();
    const dialog = page.getByRole('dialog');
    await dialog.getByRole('combobox', { name: 'Runtime' }).selectOption('model');
    await dialog.getByLabel('Model', { exact: true }).fill(MODEL);
    await dialog.getByLabel('Tokens a month').fill('500000');
    await submit(dialog, { Name: 'Scribe', Role: 'writer', Provider: runtime.provider }, 'Add agent');
    await expectText(panel(page, 'Job'), `Runtime A model Model ${MODEL} at ${runtime.provider}`);
    const [agent] = await company.list('/agents');
    expect([agent.runtime, agent.monthlyTokens]).toEqual([runtime, 500_000]);

    await button(page, 'Wake now').click();
    await expectText(panel(page, 'Runs'), /refused the key \(401\).* Failed/);
    provider.script(inSteps(call('notes_write', { title: 'Style', text: '<b>Short</b> words.' }), 'Noted.'));
    await goTo(page, 'Inbox');
    const card = page.getByRole('article', { name: 'Let Scribe try its failed work again' });
    await expectText(card, 'refused the key (401)');
    await card.getByRole('button', { name: /^Approve/ }).click();
    await company.find('/runs', ({ status }) => status === 'succeeded');

    await goTo(page, 'Org chart');
    await page.getByRole('link', { name: 'Scribe', exact: true }).click();
    await expectText(panel(page, 'Notes'), /Style .* <b>Short<\/b> words\./);
    await panel(page, 'Notes').getByRole('button', { name: 'Remove' }).click();
    await expectText(panel(page, 'Notes'), 'It has kept no notes');
    await panel(page, 'Runs').getByRole('link', { name: 'Noted.' }).click();
    await expectText(panel(page, 'Log'), /Step 1: .* → notes_write .* │ Noted\./);
    await button(page, 'Show what it was told').click();
    await expectText(panel(page, 'Briefing'), '# The mission Count every word.');
  });
});
